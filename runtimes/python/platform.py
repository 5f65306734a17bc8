# What the helper takes from Python and from its environment. It imports only modules written in C,
# besides `os`, since any other may itself be wrapped.

import atexit
import builtins
import os
import sys
from _contextvars import ContextVar
from _json import encode_basestring as _quote
from _thread import _local, get_ident, get_native_id
from _weakref import ref
from gc import get_referents
from itertools import count, islice
from time import gmtime, perf_counter_ns, time_ns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from functools import partial
    from types import CodeType, FrameType
    from typing import Any, TypeVar

    _Function = TypeVar("_Function")
    _Renderer = Callable[[Any, int, int], str]
    # Line, end line, column and end column; before 3.11, the line alone.
    _Position = tuple[Any, ...]
else:
    from _functools import partial

# The program may patch builtins, and freezegun and pyfakefs replace the clocks and file
# functions that they find among any module's globals. They do not look inside a partial.
globals()["__builtins__"] = dict(vars(builtins))
_clock, _wall_clock, _calendar = partial(perf_counter_ns), partial(time_ns), partial(gmtime)
_system = sys.modules[os.name]
_open_file, _write, _close, _fstat, _pid, _random = (
    partial(getattr(_system, name))
    for name in ("open", "write", "close", "fstat", "getpid", "urandom")
)
_get_frame = sys._getframe
_modules = sys.modules
_VERSION = sys.version_info[:2]

# Python 3.9 stops checking the depth after a RecursionError, and aborts if the program goes on.
_SURVIVES_OVERFLOW = _VERSION >= (3, 10)


def _is_own(error: BaseException) -> bool:
    """Whether an error is the helper's to swallow, and not one sent in by a signal or a thread."""
    if isinstance(error, RecursionError):
        return _SURVIVES_OVERFLOW
    if type(error).__module__ != "builtins" or isinstance(error, TimeoutError):
        return False
    step = error.__traceback__
    while step is not None and step.tb_frame.f_globals is globals():
        step = step.tb_next
    return step is None


def _limit(variable: str, default: int) -> int:
    text = os.environ.get(variable, "")
    return int(text[:30]) if text.isascii() and text.isdigit() else default


def _trace_path() -> str:
    path = os.environ.get(TRACE_VARIABLE) or TRACE_NAME
    try:
        return os.path.join(os.getcwd(), path)
    except OSError:
        return path


def _folded(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")


class _SecretNames(dict):  # type: ignore[type-arg]
    """Tells, by name, whether a value is masked."""

    def __init__(self, setting: str) -> None:
        words = [] if setting == "off" else setting.split(",")
        self.words = [word for word in (_folded(word.strip()) for word in words) if word]

    def __missing__(self, name: str) -> bool:
        folded = _folded(name)
        secret = any(word in folded for word in self.words)
        if len(self) < 10_000 and len(name) < 100:
            self[name] = secret
        return secret


_PATH = _trace_path()
_MAX_CALLS = _limit(MAX_CALLS_VARIABLE, 0)
_MAX_BYTES = _limit(MAX_BYTES_VARIABLE, TRACE_BYTES)
_VALUE_LIMIT = min(
    _limit(VALUE_LIMIT_VARIABLE, VALUE_CHARACTERS) or LARGEST_VALUE_CHARACTERS,
    LARGEST_VALUE_CHARACTERS,
)
_secret = _SecretNames(os.environ.get(SECRETS_VARIABLE) or ",".join(SECRET_WORDS))
