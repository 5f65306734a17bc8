"""Evaluates expressions in reverse Polish notation."""
import sys


def divide(left: int, right: int) -> int:
    return left // right


def power(base: int, exponent: int) -> int:
    return 1 if exponent == 0 else base * power(base, exponent - 1)


def negate(value: int) -> int:
    return -value


def apply(operator: str, left: int, right: int) -> int:
    if operator == "/":
        return divide(left, right)
    if operator == "^":
        return power(left, right % 3)
    return left + right if operator == "+" else left * right


def clamp(value: int) -> int:
    return max(-999, min(999, value))


def evaluate(text: str) -> int:
    stack: list[int] = []
    for word in text.split():
        if word.isdigit():
            stack.append(int(word))
        elif word == "~":
            stack.append(negate(stack.pop()))
        else:
            right, left = stack.pop(), stack.pop()
            stack.append(apply(word, left, right))
    return clamp(stack[0]) if stack[0] > 999 else stack[0]


def explain(text: str) -> str:
    return " then ".join(text.split())


def main(steps: int) -> None:
    state, total = 5, 0
    for step in range(steps):
        state = state * 75 % 65537
        first, second = "+*/^"[state % 4], "/+^*"[step % 4]
        try:
            total += evaluate(f"{state % 40} {state % 7} {first} {step % 5} {second}")
        except ZeroDivisionError:
            total -= 1
    print("total", total)


main(int(sys.argv[1]))
