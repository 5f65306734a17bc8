"""Prints the nanoseconds per iteration of MODE, over COUNT iterations."""

import json
import os
import sys
import time
from dataclasses import dataclass
from datetime import datetime, timezone

ENTRY = (
    b'{"p":"in","t":"2026-12-25T08:30:14.227104Z","id":"k3j9x2ab-7","th":"4211.4211",'
    b'"fn":"add","f":"1x9k2m4q","a":"2, 3","k":""}\n'
)
EXIT = b'{"p":"out","id":"k3j9x2ab-7","fn":"add","r":"5","d":0.000002}\n'


@dataclass
class Order:
    ident: int
    customer: str
    amount: float
    paid: bool


@dataclass
class Quote:
    ident: int
    total: float


def add(a: int, b: int) -> int:
    return a + b


def price(order: Order, note: str, items: list[int]) -> Quote:
    return Quote(order.ident, order.amount + len(note) + len(items))


def loop_add(count: int) -> None:
    for i in range(count):
        add(i, 3)


def loop_values(count: int) -> None:
    order = Order(7, "ada", 19.5, True)
    note = "leave the parcel at the back door please"
    items = [3, 14, 15, 92, 65]
    for _ in range(count):
        price(order, note, items)


def loop_floor(count: int) -> None:
    trace = os.open(os.environ["OUROBOROS_DEBUG_INFO"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    for _ in range(count):
        os.write(trace, ENTRY)
        os.write(trace, EXIT)


def loop_reopen(count: int) -> None:
    path = os.environ["OUROBOROS_DEBUG_INFO"]
    for i in range(count):
        now, ident = datetime.now(timezone.utc).isoformat(), f"k3j9x2ab-{i}"
        for record in (
            {"p": "in", "t": now, "id": ident, "th": "1.1", "fn": "add", "a": f"{i}, 3", "k": ""},
            {"p": "out", "id": ident, "fn": "add", "r": repr(i + 3), "d": 0.000002},
        ):
            trace = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
            os.write(trace, json.dumps(record).encode() + b"\n")
            os.close(trace)


def main() -> None:
    loops = {"add": loop_add, "values": loop_values, "floor": loop_floor, "reopen": loop_reopen}
    loop, count = loops[sys.argv[1]], int(sys.argv[2])
    started = time.perf_counter_ns()
    loop(count)
    print(f"{(time.perf_counter_ns() - started) / count:.1f}")


main()
