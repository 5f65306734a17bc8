# coding: cp1251
# Guards a file that is not UTF-8: привет
def greet(n):
    return "привет" * n

def число(n):
    return n

print(greet(2), число(3))
# expect {"fn": "greet", "result": "\u043f\u0440\u0438"}
