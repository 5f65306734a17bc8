"""Runs main.py unwrapped under the interpreter's own trace hook, and writes down its calls."""
import inspect
import json
import os
import runpy
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

calls: list[dict[str, Any]] = []
raised: dict[int, BaseException] = {}


def spell(value: object) -> str | None:
    """Only plain values are spelled alike by `repr` and by a trace."""
    if type(value) in (tuple, list):
        return repr(value) if all(map(spell, value)) else None  # type: ignore[call-overload]
    return repr(value) if type(value) in (int, float, bool, str, type(None)) else None


def on_call(frame: FrameType, _event: str, _argument: object) -> Callable[..., Any] | None:
    code = frame.f_code
    if not os.path.abspath(code.co_filename).startswith(os.getcwd() + os.sep):
        return None
    if code.co_flags & inspect.CO_GENERATOR:
        return None
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    values = {name: spell(frame.f_locals.get(name)) for name in names}
    call: dict[str, Any] = {"name": code.co_qualname, "values": values}
    calls.append(call)

    def on_event(_frame: FrameType, event: str, argument: Any) -> Callable[..., Any]:
        if event == "return" and argument is not None:
            call["result"] = spell(argument)
        if event == "exception" and id(argument[1]) not in raised:
            raised[id(argument[1])] = argument[1]
            call.setdefault("began", []).append(f"{argument[0].__name__}: {argument[1]}")
        return on_event

    return on_event


sys.path.insert(0, os.getcwd())
sys.settrace(on_call)
runpy.run_path("main.py", run_name="__main__")
sys.settrace(None)
with open("observed.json", "w", encoding="utf-8") as file:
    json.dump(calls, file)
