import sys
import threading


def add(a, b):
    return a + b


def fib(n):
    return n if n < 2 else add(fib(n - 1), fib(n - 2))


def greet(name):
    return "hello " + name


def login(user, password):
    return len(password)


def check(n):
    if n == 7777:
        raise ValueError("bad 7777")
    return n


def scenario():
    add(2, 3)
    fib(4)
    greet("ada")
    login("ada", "hunter2")
    try:
        check(7777)
    except ValueError:
        pass
    return 0


def worker(n):
    for i in range(500):
        add(i, n)
    return n


def many():
    for i in range(10000):
        try:
            check(i)
        except ValueError:
            pass
    return 0


def spin(n):
    while True:
        add(n, 1)


def main():
    mode = sys.argv[1]
    if mode == "calls":
        scenario()
    elif mode == "threads":
        threads = [threading.Thread(target=worker, args=(n,)) for n in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    elif mode == "many":
        many()
    elif mode == "spin":
        spin(7)
    print("done")


main()
