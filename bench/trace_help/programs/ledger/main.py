"""Posts transfers between accounts."""
import sys


class Overdrawn(Exception):
    pass


class Ledger:
    def __init__(self) -> None:
        self.balances = {"ann": 900, "bob": 150, "cy": 40, "dee": 600}

    def withdraw(self, name: str, amount: int) -> int:
        if amount > self.balances[name]:
            raise Overdrawn(f"{name} lacks {amount - self.balances[name]}")
        self.balances[name] -= amount
        return self.balances[name]

    def deposit(self, name: str, amount: int) -> int:
        self.balances[name] += amount
        return self.balances[name]

    def transfer(self, payer: str, payee: str, amount: int) -> int:
        charge = fee(amount)
        self.withdraw(payer, amount + charge)
        self.deposit(payee, amount)
        if amount > 5000:
            report_large(payer, amount)
        return charge

    def close(self, name: str) -> int:
        return self.balances.pop(name)


def fee(amount: int) -> int:
    return 0 if amount < 100 else percent(amount, 2)


def percent(amount: int, rate: int) -> int:
    return amount * rate // 100


def report_large(name: str, amount: int) -> str:
    return f"{name} moved {amount}"


def main(steps: int) -> None:
    ledger, state, fees = Ledger(), 11, 0
    names = list(ledger.balances)
    for _ in range(steps):
        state = state * 75 % 65537
        try:
            fees += ledger.transfer(names[state % 4], names[state // 4 % 4], state % 30 * 10)
        except Overdrawn:
            ledger.deposit(names[state % 4], 25)
    print("fees", fees)


main(int(sys.argv[1]))
