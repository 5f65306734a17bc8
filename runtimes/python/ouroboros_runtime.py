"""Ouroboros runtime helper: records the calls of wrapped Python functions in debug.info.

Wrapped code uses `marker` and nothing else. The marker gives a function a copy of its own
bytecode that calls `_enter` first and `_leave` or `_failed` last. So there is no wrapper, no
extra frame and no extra variable, and the source text is never needed.

Only modules written in C are imported, besides `os`, since any other may itself be wrapped.
"""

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


# ---- Settings ------------------------------------------------------------------------------------

_SECRET_WORDS = (
    "password,passwd,passphrase,secret,apikey,authorization,credential,privatekey,"
    "accesskey,accesstoken,authtoken,refreshtoken,sessiontoken"
)


def _limit(variable: str, default: int) -> int:
    text = os.environ.get(variable, "")
    return int(text[:30]) if text.isascii() and text.isdigit() else default


def _trace_path() -> str:
    path = os.environ.get("OUROBOROS_DEBUG_INFO") or "debug.info"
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
_MAX_CALLS = _limit("OUROBOROS_MAX_CALLS", 0)
_MAX_BYTES = _limit("OUROBOROS_MAX_BYTES", 1 << 30)
_secret = _SecretNames(os.environ.get("OUROBOROS_SECRETS") or _SECRET_WORDS)


# ---- Values --------------------------------------------------------------------------------------
# A renderer takes a value, the characters left and the levels left. Once it is out of characters
# it may stop anywhere, because `_cut` drops all that follows. None runs the program's code: they
# go through the methods of built-in base classes, never through the value's own.

_MAX_CHARACTERS, _MAX_ITEMS, _MAX_DEPTH = 200, 10, 5
_MAX_SORTED = 100
# Decimal digits take quadratic time, and Python refuses to make too many.
_MAX_BITS = 2000
_MASKED, _NOT_CAPTURED = "<masked>", "<not captured>"

_address, _attribute = object.__hash__, object.__getattribute__
_name_of, _bases_of, _members_of, _flags_of, _module_of = (
    vars(type)[name].__get__
    for name in ("__name__", "__mro__", "__dict__", "__flags__", "__module__")
)
_arguments_of = vars(BaseException)["args"].__get__
_SlotWrapper, _Slot = type(object.__repr__), type(vars(slice)["start"])
_Getter, _PlainFunction = type(vars(type)["__name__"]), type(_limit)
_HEAP_TYPE = 1 << 9

# Keyed by address and watched weakly: a metaclass may define __hash__, and classes may die.
_renderers: "dict[int, _Renderer]" = {}
_watched: "dict[int, object]" = {}


def _cut(text: str, limit: int = _MAX_CHARACTERS) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _value(value: "Any") -> str:
    """An argument or a result, as the trace shows it."""
    kind = type(value)
    try:
        if kind is str:
            text = repr(value[:_MAX_CHARACTERS])
        elif value is None or (kind is int and value.bit_length() < _MAX_BITS):
            text = repr(value)
        else:
            renderer = _renderers.get(_address(kind)) or _learn(kind)
            text = renderer(value, _MAX_CHARACTERS, _MAX_DEPTH)
    except Exception as error:
        if not _is_own(error):
            raise
        return _NOT_CAPTURED
    return text if len(text) <= _MAX_CHARACTERS else _cut(text)


def _show(value: "Any", room: int, depth: int) -> str:
    kind = type(value)
    if kind is str:
        return repr(value[: room + 1 if room > 0 else 1])
    if kind is int:
        return repr(value) if value.bit_length() < _MAX_BITS else hex(value)
    if kind is float or kind is bool or value is None:
        return repr(value)
    return (_renderers.get(_address(kind)) or _learn(kind))(value, room, depth)


def _are_scalars(items: "Iterable[Any]") -> bool:
    """Whether Python's own `repr`, which is far quicker than a loop here, is safe and short."""
    for item in items:
        kind = type(item)
        if kind is int:
            if item.bit_length() >= _MAX_BITS:
                return False
        elif kind is str:
            if len(item) > _MAX_CHARACTERS:
                return False
        elif not (kind is float or kind is bool or item is None):
            return False
    return True


def _show_sequence(value: "Any", room: int, depth: int) -> str:
    """A list or a tuple, not of a subclass."""
    items = value[: _MAX_ITEMS + 1]
    if len(items) <= _MAX_ITEMS and _are_scalars(items):
        return repr(items)
    if type(items) is tuple:
        return _show_tuple(items, room, depth)
    return _show_items("[", items, "]", room, depth)


def _show_items(opening: str, items: "Iterable[Any]", closing: str, room: int, depth: int) -> str:
    parts: list[str] = []
    room -= len(opening)
    for item in items:
        if not depth or len(parts) == _MAX_ITEMS or room < 0:
            parts.append("…")
            break
        text = _show(item, room, depth - 1)
        parts.append(text)
        room -= len(text) + 2
    return f"{opening}{', '.join(parts)}{closing}"


def _show_fields(name: str, fields: "Iterable[tuple[Any, Any]]", room: int, depth: int) -> str:
    parts: list[str] = []
    room -= len(name) + 1
    for field, item in fields:
        if not depth or len(parts) == _MAX_ITEMS or room < 0:
            parts.append("…")
            break
        label = field if type(field) is str else _show(field, room, depth - 1)
        text = f"{label}={_MASKED if _secret[label] else _show(item, room, depth - 1)}"
        parts.append(text)
        room -= len(text) + 2
    return f"{name}({', '.join(parts)})"


def _is_secret_key(key: "Any") -> bool:
    if issubclass(type(key), str):
        return bool(_secret[str.__getitem__(key, slice(_MAX_CHARACTERS))])
    return type(key) is bytes and _secret[key[:_MAX_CHARACTERS].decode("latin-1")]


def _show_pairs(pairs: "Iterable[tuple[Any, Any]]", room: int, depth: int) -> str:
    parts: list[str] = []
    room -= 1
    for key, item in pairs:
        if not depth or len(parts) == _MAX_ITEMS or room < 0:
            parts.append("…")
            break
        short = type(key) is str and len(key) < _MAX_CHARACTERS
        secret = _secret[key] if short else _is_secret_key(key)
        label = repr(key) if short else _show(key, room, depth - 1)
        text = f"{label}: {_MASKED if secret else _show(item, room - len(label), depth - 1)}"
        parts.append(text)
        room -= len(text) + 2
    return f"{{{', '.join(parts)}}}"


def _show_dict(value: "Any", room: int, depth: int) -> str:
    return _show_pairs(dict.items(value), room, depth)


def _show_frozen(base: "Any", value: "Any", room: int, depth: int) -> str:
    return _show_pairs(base.items(value), room, depth)


def _show_ordered(base: "Any", value: "Any", room: int, depth: int) -> str:
    # Walking an OrderedDict in its own order hashes the keys.
    keys = list(islice(dict.keys(value), _MAX_SORTED + 1))
    if len(keys) > _MAX_SORTED or not all(type(key) is str or type(key) is int for key in keys):
        return _show_dict(value, room, depth)
    return _show_pairs(((key, dict.get(value, key)) for key in base.__iter__(value)), room, depth)


def _show_tuple(value: "Any", room: int, depth: int) -> str:
    closing = ",)" if tuple.__len__(value) == 1 else ")"
    return _show_items("(", tuple.__iter__(value), closing, room, depth)


def _show_set(base: "Any", value: "Any", room: int, depth: int) -> str:
    size = base.__len__(value)
    if not size:
        return "set()" if type(value) is set else ""
    if not depth or size > _MAX_SORTED:
        return _show_items("{", base.__iter__(value), "}", room, depth)
    # A set's own order changes from run to run. Deep items get one level, to bound the work.
    texts = [_show(item, room, min(depth - 1, 1)) for item in base.__iter__(value)]
    texts.sort(key=lambda text: (len(text) if text.isdigit() else 0, text))
    return f"{{{', '.join(texts[:_MAX_ITEMS])}{', …' if size > _MAX_ITEMS else ''}}}"


def _show_text(base: "Any", value: "Any", room: int, _depth: int) -> str:
    return repr(base.__getitem__(value, slice(max(room, 0) + 1)))


def _show_moment(base: "Any", value: "Any", room: int, depth: int) -> str:
    # The repr of a datetime or a time would ask its tzinfo, which may be the program's.
    members = _members_of(base)
    zone = members["tzinfo"].__get__(value)
    if zone is None:
        return str(base.__repr__(value))
    parts = ("hour", "minute", "second", "microsecond", "fold")
    naive = base.combine(value, base.time(value)) if "combine" in members else base(
        **{part: members[part].__get__(value) for part in parts}
    )  # fmt: skip
    return f"{repr(naive)[:-1]}, tzinfo={_show(zone, room, depth - 1) if depth else '…'})"


def _show_buffer(value: "Any", room: int, depth: int) -> str:
    try:
        with memoryview(value) as view:
            if view.ndim > 1 and not 0 < view.nbytes < 4096:
                return f"shape={view.shape}"
            items = (view[: _MAX_ITEMS + 1] if view.ndim == 1 else view).tolist()
    except (ValueError, NotImplementedError):
        return _NOT_CAPTURED
    return _show(items, room, depth)


def _show_path(base: "Any", value: "Any", room: int, _depth: int) -> str:
    members = _members_of(base)
    path = ""
    for part in (members.get("_raw_paths") or members["_parts"]).__get__(value):
        joint = "/" if path and not path.endswith(("/", "\\")) else ""
        path = part if str.startswith(part, "/") else "".join((path, joint, part))
    return _show(path or ".", room, 0)


def _show_uuid(base: "Any", value: "Any", _room: int, _depth: int) -> str:
    digits = int.__format__(_members_of(base)["int"].__get__(value), "032x")
    return f"'{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}'"


def _show_fraction(base: "Any", value: "Any", room: int, depth: int) -> str:
    parts = [_members_of(base)[part].__get__(value) for part in ("_numerator", "_denominator")]
    return _show_items("", parts, "", room, 1)


def _show_member(name: str, value: "Any", room: int, depth: int) -> str:
    fields = _attribute(value, "__dict__")
    if type(fields.get("_name_")) is str:
        return f"{name}.{fields['_name_']}"
    return _show_items(f"{name}(", [fields.get("_value_")], ")", room, depth)


def _show_method(value: "Any", _room: int, _depth: int) -> str:
    function = value.__func__
    return f"<method {function.__qualname__}>" if type(function) is _PlainFunction else "<method>"


def _show_partial(base: "Any", value: "Any", room: int, depth: int) -> str:
    members = _members_of(base)
    fields = [(part, members[part].__get__(value)) for part in ("func", "args", "keywords")]
    return _show_fields("partial", fields, room, depth)


def _show_module(value: "Any", room: int, _depth: int) -> str:
    fields = _members_of(type(sys))["__dict__"].__get__(value)
    return f"<module {_show(fields.get('__name__'), room, 0)}>"


def _called(name: str, inner: "_Renderer") -> "_Renderer":
    return lambda value, room, depth: f"{name}({inner(value, room, depth)})"


def _iterated(base: "Any") -> "_Renderer":
    return lambda value, room, depth: _show_items("[", base.__iter__(value), "]", room, depth)


def _builtin_renderer(kind: type, base: "Any", known_as: str) -> "_Renderer | None":
    """The renderer for a kind that is, or derives from, a type written in C."""
    name = _name_of(kind)
    inner: _Renderer
    if known_as in ("datetime.datetime", "datetime.time"):
        return partial(_show_moment, base)
    if known_as in _SAFE_REPRS:
        return lambda value, _room, _depth: base.__repr__(value)
    if known_as in _NAMED:
        # A built-in method's __qualname__ would ask its receiver's class.
        field = "__name__" if base is type(len) else "__qualname__"
        return lambda value, _room, _depth: f"<{_NAMED[known_as]} {getattr(value, field)}>"
    if known_as == "builtins.method":
        return _show_method
    if base is type:
        return lambda value, _room, _depth: f"<class {_name_of(value)}>"
    if base is type(sys):
        return _show_module
    if base is slice:
        return lambda value, room, depth: _show_items(
            "slice(", (value.start, value.stop, value.step), ")", room, depth
        )
    if known_as == "functools.partial":
        return partial(_show_partial, base)
    if base is BaseException:
        return lambda value, room, depth: _show_items(
            f"{name}(", _arguments_of(value) or (), ")", room, depth
        )
    if base is tuple:
        fields = _inherited(kind, "_fields")
        if type(fields) is tuple:
            return lambda value, room, depth: _show_fields(
                name, zip(fields, tuple.__iter__(value)), room, depth
            )
        inner = _show_tuple
    elif base is dict:
        inner = _show_dict
    elif base is set or base is frozenset:
        inner = partial(_show_set, base)
    elif base is str or base is bytes or base is bytearray:
        inner = partial(_show_text, base)
    elif base is int:
        return _called(name, lambda value, room, _depth: _show(int.__int__(value), room, 0))
    elif known_as == "collections.OrderedDict":
        inner = partial(_show_ordered, base)
    elif known_as == "builtins.frozendict":
        inner = partial(_show_frozen, base)
    elif known_as == "builtins.dict_items" and kind is base:
        inner = _show_pairs
    elif known_as == "builtins.mappingproxy":
        return lambda value, room, depth: _show_items(
            f"{name}(", get_referents(value), ")", room, depth
        )
    elif known_as in _SEQUENCES and (kind is base or not name.startswith("odict_")):
        inner = _iterated(base)
    elif known_as in _BUFFERS and kind is base:
        inner = _show_buffer
    else:
        return None
    return inner if kind is base and base in _LITERALS else _called(name, inner)


_LITERALS = (tuple, dict, set, str, bytes, bytearray)
_SEQUENCES = {"builtins.list", "builtins.dict_keys", "builtins.dict_values", "collections.deque"}
_BUFFERS = {"builtins.memoryview", "array.array", "numpy.ndarray", "numpy.float32", "numpy.bool"}
_BUFFERS |= {f"numpy.{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
_SAFE_REPRS = {
    *("builtins.float", "builtins.complex", "builtins.range", "builtins.ellipsis"),
    *("builtins.NotImplementedType", "decimal.Decimal", "re.Pattern", "re.Match"),
    *("datetime.date", "datetime.timedelta", "datetime.timezone", "zoneinfo.ZoneInfo"),
    "builtins.sentinel",
}
_NAMED = {
    "builtins.function": "function",
    "builtins.builtin_function_or_method": "built-in",
    "builtins.generator": "generator",
    "builtins.coroutine": "coroutine",
    "builtins.async_generator": "async generator",
}
_LIBRARY_CLASSES = {
    "pathlib.PurePath": _show_path,
    "pathlib._local.PurePath": _show_path,
    "uuid.UUID": _show_uuid,
    "fractions.Fraction": _show_fraction,
}


def _inherited(kind: type, name: str) -> "Any":
    members = (_members_of(base) for base in _bases_of(kind))
    return next((found[name] for found in members if name in found), None)


def _has_plain_dict(kind: type) -> bool:
    """Whether reading __dict__ only reads; a proxy's own getter may build its target."""
    getter = _inherited(kind, "__dict__")
    if type(getter) is _Getter:
        return (getter.__doc__ or "").startswith("dictionary for instance variables")
    return type(getter) is _Slot


def _record_renderer(name: str) -> "_Renderer":
    """For objects that keep all in __dict__. A few scalar fields go through a ready format."""
    formats: dict[str, str] = {}

    def format_of(fields: "Iterable[str]") -> str:
        parts = [
            str.replace(field, "%", "%%") + (f"={_MASKED}%.0s" if _is_secret_key(field) else "=%r")
            for field in fields
        ]
        return f"{name.replace('%', '%%')}({', '.join(parts)})"

    def show(value: object, room: int, depth: int) -> str:
        fields = _attribute(value, "__dict__")
        if type(fields) is dict and len(fields) <= _MAX_ITEMS and len(formats) < _MAX_SORTED:
            items = tuple(fields.values())
            if _are_scalars(items):
                try:
                    names = "=".join(fields)
                    return (
                        formats.get(names) or formats.setdefault(names, format_of(fields))
                    ) % items
                except TypeError:
                    pass  # A key that is no string.
        return _show_fields(name, dict.items(fields), room, depth)

    return show


def _object_renderer(kind: type) -> "_Renderer":
    name, has_dict = _name_of(kind), _has_plain_dict(kind)
    slots = [
        field
        for base in reversed(_bases_of(kind))
        if "__slots__" in _members_of(base)
        for field, member in _members_of(base).items()
        if type(member) is _Slot and _inherited(kind, field) is member
    ]

    def fields(value: object) -> "Iterator[tuple[str, object]]":
        for field in slots:
            try:
                item = _attribute(value, field)
            except AttributeError:
                continue
            yield field, item
        if has_dict:
            yield from dict.items(_attribute(value, "__dict__"))

    if slots:
        return lambda value, room, depth: _show_fields(name, fields(value), room, depth)
    return _record_renderer(name) if has_dict else lambda _value, _room, _depth: f"<{name}>"


def _known_as(base: type) -> str:
    is_heap_type = _flags_of(base) & _HEAP_TYPE
    module = _members_of(base).get("__module__") if is_heap_type else _module_of(base)
    return f"{module}.{_name_of(base)}" if type(module) is str else ""


def _choose_renderer(kind: type) -> "_Renderer":
    if kind is list or kind is tuple:
        return _show_sequence
    if kind is int or kind is bool or kind is type(None):
        return _show
    bases = [(base, _known_as(base)) for base in _bases_of(kind)]
    if any(known_as == "enum.Enum" for _, known_as in bases) and _has_plain_dict(kind):
        return partial(_show_member, _name_of(kind))
    for base, known_as in bases:
        if known_as in _LIBRARY_CLASSES and "__slots__" in _members_of(base):
            return _called(_name_of(kind), partial(_LIBRARY_CLASSES[known_as], base))
        if type(_members_of(base).get("__repr__")) is _SlotWrapper:
            renderer = _builtin_renderer(kind, base, known_as)
            if renderer:
                return renderer
    return _object_renderer(kind)


def _learn(kind: type) -> "_Renderer":
    key = _address(kind)
    renderer = _renderers[key] = _choose_renderer(kind)
    # A callback written in Python could swallow a signal's exception; the weakref is pop's default.
    _watched[key] = ref(kind, partial(_renderers.pop, key))
    return renderer


# ---- The trace file ------------------------------------------------------------------------------

_MAX_RECORD = 4094
_SIZE_CHECK_BYTES = 64 * 1024
_BAD_DESCRIPTOR, _TOO_MANY_FILES = 9, 24
_OPEN_FLAGS = os.O_WRONLY | os.O_APPEND | os.O_CREAT
_OPEN_FLAGS |= getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)

# False once the trace is full or cannot be opened; None once Python is clearing this module.
_recording = True
_descriptor = -1
_unchecked_bytes = 0
_tag = ""

if os.name == "posix":
    from fcntl import F_DUPFD_CLOEXEC, fcntl

    _duplicate = partial(fcntl)


def _open_trace() -> int:
    opened: int = _open_file(_PATH, _OPEN_FLAGS, 0o666)
    # A program that closes every descriptor soon reuses the low numbers for files of its own.
    for lowest in (700, 200) if _system.__name__ == "posix" else ():
        try:
            moved = _duplicate(opened, F_DUPFD_CLOEXEC, lowest)
        except OSError:
            continue
        _close(opened)
        return moved
    return opened


def _check_trace() -> None:
    """Opens the trace if need be, and stops the recording if it is full."""
    global _descriptor, _recording, _unchecked_bytes
    try:
        if _descriptor < 0:
            _descriptor = _open_trace()
        _unchecked_bytes = _SIZE_CHECK_BYTES
        if _recording and 0 < _MAX_BYTES <= _fstat(_descriptor).st_size:
            _recording = False
            _append(f'{{"p":"limit","pr":"{_tag}","bytes":{_MAX_BYTES}}}\n'.encode())
    except OSError as error:
        if error.errno is None:
            raise
        if error.errno == _BAD_DESCRIPTOR:
            _descriptor = -1
        elif error.errno != _TOO_MANY_FILES:
            _recording = False


def _append(record: bytes) -> bool:
    """Writes one record, and says whether it is in the file."""
    global _unchecked_bytes
    try:
        _unchecked_bytes -= _write(_descriptor, record)
    except OSError as error:
        return _retry(record, error)
    return True


def _retry(record: bytes, error: OSError) -> bool:
    """Appends a record after all, if writing failed because the program closed the trace."""
    global _descriptor
    if error.errno is None:
        raise error
    if error.errno != _BAD_DESCRIPTOR:
        return False
    _descriptor = -1
    _check_trace()
    return _descriptor >= 0 and _append(record)


def _announce(record: str) -> bool:
    """Writes a record that is not a call's, unless the trace is full."""
    if _unchecked_bytes <= 0:
        _check_trace()
    return _recording and _append(record.encode("utf-8", "replace"))


# ---- Calls ---------------------------------------------------------------------------------------

_VARARGS, _VARKEYWORDS, _GENERATOR, _COROUTINE, _ASYNC_GENERATOR = 0x4, 0x8, 0x20, 0x80, 0x200
_COUNT_EVERY = 4096
# Formatting a date, a float or a padded number would take as long as all the rest of a record.
_THREE_DIGITS = [b"%03d" % number for number in range(1000)]
_SHORT_DURATIONS = [b"0.000" + micros for micros in _THREE_DIGITS]
# An entry's time, ids, thread and `late` take fewer bytes than this.
_ENTRY_FRAME = 160
# An integer of this size needs no renderer, no quoting and no cut, nor do this many of them.
_SMALL_BITS, _FEW_INTEGERS = 64, 100


def _json(text: str) -> bytes:
    return _quote(text).encode("utf-8", "replace")


class _Probe:
    """What the records of one function share. It is a constant of the function's new code."""

    def __init__(
        self,
        place: "tuple[str, str, int, str]",
        positional: "tuple[str, ...]",
        keywords: "tuple[str, ...]",
        flags: int,
        minimal: bool,
    ) -> None:
        """The names are of the values that `_enter` gets; `*rest` and `**more` keep their stars."""
        self.recipe = (place, positional, keywords, flags, minimal)
        self.positional, self.keywords, self.minimal = positional, keywords, minimal
        self.is_simple = minimal or not (
            keywords or flags & _VARARGS or any(_secret[name] for name in positional)
        )
        self.is_coroutine = bool(flags & _COROUTINE)
        self.can_suspend = bool(flags & (_GENERATOR | _COROUTINE | _ASYNC_GENERATOR))
        self.names = f'"fn":{_quote(_cut(place[1]))},"f":{_quote(place[3])}'

        # Each record is made by one format, which holds all that never changes.
        name, reference = (_json(_cut(text)).replace(b"%", b"%%") for text in place[1::2])
        entry = b'%b%bZ","id":"%b","th":"%b","fn":' + name + b',"f":' + reference
        self.entered = entry + b",%b}\n"
        self.room = _MAX_RECORD - _ENTRY_FRAME - len(entry)
        self.entered_with_integers = b""
        if minimal or (self.is_simple and len(positional) <= _FEW_INTEGERS):
            integers = b"" if minimal else b", ".join([b"%d"] * len(positional))
            self.entered_with_integers = entry + b',"a":"' + integers + b'","k":""}\n'
        self.returned, self.returned_integer, self.raised = (
            b'{"p":"out","id":"%b","fn":' + name + outcome + b',"d":%b}\n'
            for outcome in (b',"r":%b', b',"r":"%d"', b',"x":%b')
        )
        self.none = b'""' if minimal else b'"None"'
        self.reset()
        _probes.append(self)

    def reset(self) -> None:
        self.is_announced = False
        # Unlike `+= 1`, this cannot lose a call to another thread.
        self.past_limit = count(1 - _MAX_CALLS)

    def __reduce__(self) -> "tuple[object, ...]":
        # cloudpickle and dill send a function with its code's constants.
        return _Probe, self.recipe

    def announce(self) -> None:
        file, name, line, reference = self.recipe[0]
        record = (
            f'{{"p":"fn","f":{_quote(reference)},"fn":{_quote(_cut(name))},'
            f'"file":{_quote(_cut(file, 700))},"line":{line},"params":['
        )
        ending = '],"min":true}\n' if self.minimal else "]}\n"
        params = [_quote(param) for param in self.positional]
        while params and len(f"{record}{params}{ending}".encode("utf-8", "replace")) > _MAX_RECORD:
            params.pop()
        self.is_announced = _announce(record + ",".join(params) + ending)


class _Call:
    """One call, from `_enter` on. It rests on the value stack of the function's frame."""

    __slots__ = ("ident", "key", "outer", "parent", "probe", "started", "thread", "values")

    # None once the call is over, or if it began before a fork.
    probe: "_Probe | None"
    # Its frame or, where holding that would keep a suspended generator alive, the frame's hash.
    key: "Any"
    # Empty until the entry is written.
    ident: bytes
    started: int
    # Of a call that is only counted, in case it is written late.
    values: "tuple[Any, ...]"
    # Of a call that can suspend, since its frame does not remember where it began.
    parent: "_Call | None"
    thread: bytes
    # Of a coroutine: what `_spawner` held before.
    outer: "_Call | None"


class _Thread(_local):
    label = b""


_probes: "list[_Probe]" = []
_open: "dict[object, _Call]" = {}
# The coroutine that is running. A new task inherits it, and so knows who created it.
_spawner: "ContextVar[_Call | None]" = ContextVar("ouroboros", default=None)
# Threads that are asking an exception for its message.
_muted: "set[int]" = set()
_thread = _Thread()
_serials = count(1)
_ident_format = b""
# When the millisecond of the last entry began, and that entry as far as its microseconds.
_millisecond = (0, b"")
_has_exited = False


def _begin_process() -> None:
    """Takes a tag. After a fork, the calls that are open stay the parent's to finish."""
    global _tag, _ident_format, _thread, _unchecked_bytes
    _tag = "".join("0123456789abcdefghijklmnopqrstuvwxyz"[byte % 36] for byte in _random(8))
    _ident_format = f"{_tag}-%d".encode()
    _thread, _unchecked_bytes = _Thread(), 0
    for call in _open.values():
        call.probe = None
    for probe in _probes:
        probe.reset()


def _label_thread() -> bytes:
    _thread.label = b"%d.%d" % (_pid(), get_native_id())
    return _thread.label


def _begin_millisecond(now: int) -> bytes:
    global _millisecond
    seconds, millis = divmod(now // 1_000_000, 1000)
    moment = (*_calendar(seconds)[:6], millis)
    opening = b'{"p":"in","t":"%04d-%02d-%02dT%02d:%02d:%02d.%03d' % moment
    _millisecond = now - now % 1_000_000, opening
    return opening


def _caller(frame: "FrameType", started: int) -> "_Call | None":
    """The wrapped call that made the call in `frame`."""
    above = frame.f_back if _open else None
    is_direct, found = True, None
    while above is not None:
        found = _open.get(above) or _open.get(hash(above))
        if found is not None:
            if is_direct or type(found.key) is int:
                return found
            break
        is_direct, above = False, above.f_back
    # An event loop may lie between, and then the call that runs the loop is not the true caller.
    spawner = _spawner.get()
    if spawner is not None and (found.started if found else 0) < spawner.started <= started:
        return spawner
    return found


def _written_parent(parent: "_Call | None") -> bytes:
    """The id of a parent, after writing it and those of its ancestors that were only counted."""
    unwritten = []
    while parent is not None and not parent.ident and parent.probe is not None:
        unwritten.append((parent, parent.probe))
        suspends = parent.probe.can_suspend
        parent = parent.parent if suspends else _caller(parent.key, parent.started)
    ident = parent.ident if parent else b""
    for call, probe in reversed(unwritten):
        _write_entry(call, probe, call.values, ident, is_late=True)
        ident, call.values = call.ident, ()
    return ident


def _named_arguments(probe: _Probe, values: "tuple[Any, ...]") -> "tuple[str, str]":
    """`a` and `k` of a function with starred, keyword-only or secret parameters."""
    positional: list[str] = []
    keywords: list[str] = []
    for name, value in zip(probe.positional, values):
        # Each value takes three characters or more, so the rest could never fit.
        items = value[: _MAX_RECORD // 3] if name[0] == "*" else (value,)
        room = _MAX_RECORD
        for item in items:
            positional.append(_MASKED if _secret[name] else _value(item))
            room -= len(positional[-1])
            if room < 0:
                break
    for name, value in zip(probe.keywords, values[len(probe.positional) :]):
        pairs = list(islice(value.items(), _MAX_RECORD // 4)) if name[0] == "*" else [(name, value)]
        for key, item in pairs:
            label = key if type(key) is str else _value(key)
            keywords.append(
                f"{label}={_MASKED if _secret[label] or _secret[name] else _value(item)}"
            )
    return ", ".join(positional), ", ".join(keywords)


def _arguments(probe: _Probe, values: "tuple[Any, ...]") -> bytes:
    """The keys `a` and `k` of an entry, cut to fit it."""
    if probe.is_simple:
        parts = []
        for value in values:
            parts.append(_value(value))
        positional, keywords = ", ".join(parts), ""
    else:
        positional, keywords = _named_arguments(probe, values)
    while True:
        keys = f'"a":{_quote(positional)},"k":{_quote(keywords)}'.encode("utf-8", "replace")
        if len(keys) <= probe.room:
            return keys
        limit = max(len(positional), len(keywords)) * 7 // 8
        positional, keywords = _cut(positional, limit), _cut(keywords, limit)


def _write_entry(
    call: _Call, probe: _Probe, values: "tuple[Any, ...]", parent: bytes, is_late: bool = False
) -> None:
    global _unchecked_bytes
    if not probe.is_announced:
        probe.announce()
    if _unchecked_bytes <= 0:
        _check_trace()
    if not _recording:
        return
    now, thread = _wall_clock(), _thread.label or _label_thread()
    form = probe.entered_with_integers
    for value in values:
        if type(value) is not int or value.bit_length() > _SMALL_BITS:
            form = b""
            break
    if is_late:
        now = _wall_clock() - _clock() + call.started
        thread = call.thread if probe.can_suspend else thread
        form, values = probe.entered, (_arguments(probe, values) + b',"late":true',)
    elif not form:
        form, values = probe.entered, (_arguments(probe, values),)
    begun, opening = _millisecond
    nanos = now - begun
    if not 0 <= nanos < 1_000_000:
        opening, nanos = _begin_millisecond(now), now % 1_000_000
    ident = _ident_format % next(_serials)
    idents = ident + b'","pa":"' + parent if parent else ident
    record = form % ((opening, _THREE_DIGITS[nanos // 1000], idents, thread) + values)
    # Here and in `_write_exit`, `_append` is spelled out to save a call.
    try:
        _unchecked_bytes -= _write(_descriptor, record)
    except OSError as error:
        if not _retry(record, error):
            return
    call.ident = ident


def _write_count(probe: _Probe, calls: int) -> None:
    ending = ',"end":true' if _has_exited else ""
    _announce(f'{{"p":"count","pr":"{_tag}",{probe.names},"n":{calls}{ending}}}\n')


def _write_counts() -> None:
    for probe in _probes:
        calls = int(repr(probe.past_limit)[len("count(") : -1]) - 1
        if calls > 0:
            _write_count(probe, calls)


def _write_final_counts() -> None:
    global _has_exited
    _has_exited = True
    _write_counts()


def write_stack(_signal: int, frame: "FrameType | None") -> None:
    """A signal handler that writes the calls it interrupts, if they were only counted."""
    if frame is not None and _recording and _MAX_CALLS:
        _write_counts()
        _written_parent(_open.get(frame) or _open.get(hash(frame)) or _caller(frame, _clock()))


def _begin_suspending(call: _Call, probe: _Probe, frame: "FrameType") -> None:
    call.key, call.started = hash(frame), _clock()
    call.parent = _caller(frame, call.started)
    call.thread = _thread.label or _label_thread()
    if probe.is_coroutine:
        call.outer = _spawner.get()
        # A coroutine that is stepped by hand has no context of its own to be marked.
        asyncio = _modules.get("_asyncio")
        if asyncio is not None and asyncio._get_running_loop() is not None:
            _spawner.set(call)


def _end_suspending(call: _Call) -> None:
    if _spawner.get() is call:
        _spawner.set(call.outer)
    call.parent = call.outer = None


def _enter(probe: _Probe, values: "tuple[Any, ...]") -> "_Call | None":
    """Runs before the body."""
    if not _recording or (_muted and get_ident() in _muted):
        return None
    call = _Call()
    call.probe, call.ident = probe, b""
    try:
        call.key = frame = _get_frame(1)
        if probe.can_suspend:
            _begin_suspending(call, probe, frame)
        past_limit = next(probe.past_limit) if _MAX_CALLS else 0
        if past_limit > 0:
            call.values = values
            if past_limit % _COUNT_EVERY < 2 or _has_exited:
                _mark_progress(call, probe, past_limit)
        else:
            if probe.can_suspend:
                parent = call.parent
            elif _open or _spawner.get():
                parent = _open.get(frame.f_back) or _caller(frame, _clock())
            else:
                parent = None
            ident = b"" if parent is None else parent.ident or _written_parent(parent)
            _write_entry(call, probe, values, ident)
            if not call.ident:
                call.probe = None
                return None
        call.started = _clock()
        _open[call.key] = call
        return call
    except BaseException as error:
        call.started = _clock()
        if type(error) is RecursionError and _SURVIVES_OVERFLOW and not call.ident:
            call.probe = None
            return None
        # A signal's exception is the function's own, and its handler is not in place yet.
        if call.ident:
            _write_exit(call, probe.raised, _json(_describe(error, probe)), call.started)
        call.probe = None
        raise


def _mark_progress(call: _Call, probe: _Probe, past_limit: int) -> None:
    is_round = past_limit % _COUNT_EVERY == 0
    if is_round or past_limit == 1 or _has_exited:
        _write_count(probe, past_limit)
    if is_round:
        _written_parent(call.parent if probe.can_suspend else _caller(call.key, _clock()))


def _write_exit(call: _Call, form: bytes, outcome: "bytes | int", ended: int) -> None:
    global _unchecked_bytes
    micros = (ended - call.started) // 1000
    seconds = _SHORT_DURATIONS[micros] if micros < 1000 else b"%.6f" % (micros / 1e6)
    record = form % (call.ident, outcome, seconds)
    # From here on an interrupt must not bring a second exit.
    call.probe = None
    try:
        _unchecked_bytes -= _write(_descriptor, record)
    except OSError as error:
        _retry(record, error)


def _leave(call: "_Call | None", result: "Any") -> object:
    """Runs when the function returns, after its `finally` blocks."""
    if call is None or _recording is None:
        return result
    probe = call.probe
    if probe is not None:
        if call.ident:
            ended = _clock()
            if result is None or probe.minimal:
                _write_exit(call, probe.returned, probe.none, ended)
            elif type(result) is int and result.bit_length() <= _SMALL_BITS:
                _write_exit(call, probe.returned_integer, result, ended)
            else:
                try:
                    text = _value(result)
                except RecursionError:
                    if not _SURVIVES_OVERFLOW:
                        raise
                    text = _NOT_CAPTURED
                _write_exit(call, probe.returned, _json(text), ended)
        if probe.can_suspend:
            _end_suspending(call)
    del _open[call.key]
    call.probe = call.key = call.values = None  # type: ignore[assignment]
    return result


def _describe(error: BaseException, probe: _Probe) -> str:
    name: str = _name_of(type(error))
    if probe.minimal:
        return name[:_MAX_CHARACTERS]
    thread = get_ident()
    _muted.add(thread)
    try:
        message = str.__getitem__(str(error), slice(_MAX_CHARACTERS))
    except Exception as failure:
        is_plain = _inherited(type(error), "__str__") is BaseException.__str__
        if is_plain and _are_scalars(_arguments_of(error)) and not _is_own(failure):
            raise
        message = _NOT_CAPTURED
    finally:
        _muted.discard(thread)
    return _cut(f"{name}: {message}" if message else name)


def _failed(error: BaseException) -> None:
    """Runs when an exception leaves the function."""
    if not _open:
        return
    try:
        ended, frame = _clock(), _get_frame(1)
        call = _open.get(frame) or _open.get(hash(frame))
    except RecursionError:
        return
    if call is None:
        return
    probe = call.probe
    try:
        if probe is None:
            return
        if probe.can_suspend and type(error) is GeneratorExit:
            if call.ident:
                _write_exit(call, probe.returned, probe.none, ended)
        elif call.ident or _written_parent(call):
            _write_exit(call, probe.raised, _json(_describe(error, probe)), ended)
    except BaseException as failure:
        if call.ident and call.probe:
            _write_exit(call, call.probe.raised, _json(_cut(_name_of(type(error)))), ended)
        if type(failure) is not RecursionError:
            raise
    finally:
        del _open[call.key]
        call.probe = call.key = call.values = None  # type: ignore[assignment]
        if probe is not None and probe.can_suspend:
            _end_suspending(call)


# ---- Bytecode ------------------------------------------------------------------------------------
# The numbers are those of each version's `opcode` module; 0 stands for an instruction it lacks.

# fmt: off
_OPCODE_TABLE = {
    #                     3.9  3.10 3.11 3.12 3.13 3.14 3.15
    "BUILD_TUPLE":       (102, 102, 102, 102,  52,  51,  49),
    "CALL":              (  0,   0, 171, 171,  53,  52,  50),
    "CALL_FUNCTION":     (131, 131,   0,   0,   0,   0,   0),
    "COPY":              (  0,   0, 120, 120,  61,  59,  57),
    "DUP_TOP_TWO":       (  5,   5,   0,   0,   0,   0,   0),
    "END_ASYNC_FOR":     ( 54,  54,  54,  54,  10,  68,  66),
    "EXTENDED_ARG":      (144, 144, 144, 144,  71,  69,  67),
    "GEN_START":         (  0, 129,   0,   0,   0,   0,   0),
    "LOAD_CONST":        (100, 100, 100, 100,  83,  82,  81),
    "LOAD_DEREF":        (136, 136, 137, 137,  84,  83,  82),
    "LOAD_FAST":         (124, 124, 124, 124,  85,  84,  83),
    "POP_BLOCK":         ( 87,  87,   0,   0,   0,   0,   0),
    "POP_EXCEPT":        ( 89,  89,  89,  89,  31,  29,  27),
    "POP_TOP":           (  1,   1,   1,   1,  32,  31,  29),
    "PRECALL":           (  0,   0, 166,   0,   0,   0,   0),
    "RERAISE":           ( 48, 119, 119, 119, 102, 105, 104),
    "RESUME":            (  0,   0, 151, 151, 149, 128, 128),
    "RETURN_CONST":      (  0,   0,   0, 121, 103,   0,   0),
    "RETURN_VALUE":      ( 83,  83,  83,  83,  36,  35,  33),
    "ROT_TWO":           (  2,   2,   0,   0,   0,   0,   0),
    "SETUP_ASYNC_WITH":  (154, 154,   0,   0,   0,   0,   0),
    "SETUP_FINALLY":     (122, 122,   0,   0,   0,   0,   0),
    "SETUP_WITH":        (143, 143,   0,   0,   0,   0,   0),
    "YIELD_VALUE":       ( 86,  86,  86, 150, 118, 120, 119),
}
# Jumps that count forwards, backwards, and from the start of the code.
_JUMP_TABLE = {
    (3, 9):  ((93, 110, 122, 143, 154), (), (111, 112, 113, 114, 115, 121)),
    (3, 10): ((93, 110, 122, 143, 154), (), (111, 112, 113, 114, 115, 121)),
    (3, 11): ((93, 110, 111, 112, 114, 115, 123, 128, 129), (134, 140, 173, 174, 175, 176), ()),
    (3, 12): ((93, 110, 114, 115, 123, 128, 129), (134, 140), ()),
    (3, 13): ((72, 79, 97, 98, 99, 100, 104), (77, 78), ()),
    (3, 14): ((70, 77, 100, 101, 102, 103, 106), (68, 75, 76), ()),
    (3, 15): ((68, 76, 99, 100, 101, 102, 105), (66, 74, 75), ()),
}
# fmt: on

# Opcodes are settled by a version's first release candidate.
_IS_SUPPORTED = (
    sys.implementation.name == "cpython"
    and _VERSION in _JUMP_TABLE
    and sys.version_info.releaselevel in ("candidate", "final")
)
_COLUMN = list(_JUMP_TABLE).index(_VERSION) if _IS_SUPPORTED else 0
_OP = {name: numbers[_COLUMN] for name, numbers in _OPCODE_TABLE.items()}
_FORWARD, _BACKWARD, _ABSOLUTE = map(frozenset, list(_JUMP_TABLE.values())[_COLUMN])
_JUMPS = _FORWARD | _BACKWARD | _ABSOLUTE
_HAS_EXCEPTION_TABLE = _VERSION >= (3, 11)
_JUMP_SCALE = 2 if _VERSION == (3, 9) else 1
_NOWHERE = (None, None, None, None)
_MAX_BLOCKS = 20
# RESUME_OPARG_DEPTH1_MASK in CPython's headers.
_NO_HANDLER_FLAG = 8 if _VERSION >= (3, 15) else 4
# `_leave` and the call lie under all that the body pushes, so a return only has to call them.
_KEPT_ON_STACK = 2


class _Instruction:
    """One instruction. Offsets and sizes count two-byte code units."""

    __slots__ = ("arg", "caches", "handler", "offset", "op", "position", "prefixes", "target")

    def __init__(self, op: int, arg: int, position: "_Position", caches: int = 0) -> None:
        self.op, self.arg, self.position, self.caches = op, arg, position, caches
        self.offset = self.prefixes = 0
        self.target: _Instruction | None = None
        # Where an exception goes, and the stack depth there, doubled, plus 1 to keep the offset.
        self.handler: tuple[_Instruction, int] | None = None


def _positions(code: "Any") -> "list[_Position]":
    """The source position of each code unit."""
    if _HAS_EXCEPTION_TABLE:
        return list(code.co_positions())
    if _VERSION == (3, 10):
        return [(line,) for start, end, line in code.co_lines() for _ in range(start, end, 2)]
    lines, line = [], code.co_firstlineno
    for size, step in zip(code.co_lnotab[::2], code.co_lnotab[1::2]):
        lines += [(line,)] * size
        line += step - 256 if step > 127 else step
    return (lines + [(line,)] * (len(code.co_code) - len(lines)))[::2]


def _table_numbers(table: bytes) -> "Iterator[int]":
    number = 0
    for byte in table:
        number = number << 6 | byte & 63
        if not byte & 64:
            yield number
            number = 0


def _disassemble(code: "Any") -> "list[_Instruction]":
    raw, positions, extended = code.co_code, _positions(code), _OP["EXTENDED_ARG"]
    positions += [_NOWHERE] * (len(raw) // 2 - len(positions))
    instructions: list[_Instruction] = []
    starts: dict[int, _Instruction] = {}
    jumps = []
    start = high = 0
    for unit, (op, low) in enumerate(zip(raw[::2], raw[1::2])):
        if op == extended:
            high = (high | low) << 8
            continue
        if op:
            last = starts[start] = _Instruction(op, high | low, positions[unit])
            instructions.append(last)
            if op in _JUMPS:
                jumps.append((last, unit + 1))
        else:
            last.caches += 1
        start, high = unit + 1, 0
    for jump, after in jumps:
        distance = -jump.arg if jump.op in _BACKWARD else jump.arg // _JUMP_SCALE
        jump.target = starts[distance + (0 if jump.op in _ABSOLUTE else after + jump.caches)]
    numbers = _table_numbers(code.co_exceptiontable if _HAS_EXCEPTION_TABLE else b"")
    for start, size, target, depth in zip(numbers, numbers, numbers, numbers):
        handler = (starts[target], depth)
        for covered in filter(None, map(starts.get, range(start, start + size))):
            covered.handler = handler
    return instructions


def _lay_out(instructions: "list[_Instruction]") -> None:
    """Sets offsets and jump arguments. A jump that grows moves others, so this repeats."""
    jumps = [(jump, jump.target) for jump in instructions if jump.target]
    has_grown = True
    while has_grown:
        offset, has_grown = 0, False
        for instruction in instructions:
            while instruction.arg >> 8 * instruction.prefixes > 255:
                instruction.prefixes += 1
            instruction.offset = offset
            offset += instruction.prefixes + 1 + instruction.caches
        for jump, target in jumps:
            origin = 0 if jump.op in _ABSOLUTE else jump.offset + jump.prefixes + 1 + jump.caches
            jump.arg = abs(target.offset - origin) * _JUMP_SCALE
            has_grown |= jump.arg >> 8 * jump.prefixes > 255


def _location_table(spans: "list[tuple[_Position, int]]", line: int) -> bytes:
    """co_linetable from 3.11 on, in its long form."""
    table = bytearray()
    for (start, end, column, end_column), units in spans:
        while units > 0:
            table.append((0xF8 if start is None else 0xF0) | min(units, 8) - 1)
            units -= 8
            if start is None:
                continue
            for number in (
                (start - line) << 1 if start >= line else (line - start) << 1 | 1,
                max(end - start, 0) if end else 0,
                0 if column is None else column + 1,
                0 if end_column is None else end_column + 1,
            ):
                while number > 63:
                    table.append(64 | number & 63)
                    number >>= 6
                table.append(number)
            line = start
    return bytes(table)


def _line_table(spans: "list[tuple[_Position, int]]", line: int) -> bytes:
    """co_linetable of 3.10: pairs of a size and the step to its line."""
    table: list[int] = []
    for (start, *_), units in spans:
        step, line = (-128, line) if start is None else (start - line, start)
        while start is not None and abs(step) > 127:
            part = 127 if step > 0 else -127
            table += (0, part & 255)
            step -= part
        for left in range(units * 2, 0, -254):
            table += (min(left, 254), step & 255)
            step = -128 if start is None else 0
    return bytes(table)


def _lnotab(spans: "list[tuple[_Position, int]]", line: int) -> bytes:
    """co_lnotab of 3.9: pairs of the distance to a new line and the step to it."""
    table: list[int] = []
    distance = 0
    for (start, *_), units in spans:
        while start is not None and start != line:
            step = max(-128, min(start - line, 127)) if distance <= 255 else 0
            table += (min(distance, 255), step & 255)
            distance, line = max(distance - 255, 0), line + step
        distance += units * 2
    return bytes(table)


def _exception_table(instructions: "list[_Instruction]", end: int) -> bytes:
    changes = [
        instruction
        for before, instruction in zip([None, *instructions], instructions)
        if before is None or before.handler != instruction.handler
    ]
    table = bytearray()
    for first, stop in zip(changes, [*(change.offset for change in changes[1:]), end]):
        if first.handler:
            target, depth = first.handler
            entry = len(table)
            for number in (first.offset, stop - first.offset, target.offset, depth):
                shifts = range((number.bit_length() - 1) // 6 * 6, 0, -6)
                table += bytes([*(64 | number >> shift & 63 for shift in shifts), number & 63])
            table[entry] |= 128
    return bytes(table)


def _assemble(code: "Any", instructions: "list[_Instruction]", **fields: object) -> "CodeType":
    _lay_out(instructions)
    raw: list[int] = []
    spans: list[tuple[_Position, int]] = []
    position, start = instructions[0].position, 0
    for instruction in instructions:
        if instruction.position != position:
            spans.append((position, instruction.offset - start))
            position, start = instruction.position, instruction.offset
        if instruction.prefixes:
            for prefix in range(instruction.prefixes, 0, -1):
                raw += (_OP["EXTENDED_ARG"], instruction.arg >> 8 * prefix & 255)
        raw += (instruction.op, instruction.arg & 255)
        if instruction.caches:
            raw += (0, 0) * instruction.caches
    spans.append((position, len(raw) // 2 - start))
    if _HAS_EXCEPTION_TABLE:
        fields["co_linetable"] = _location_table(spans, code.co_firstlineno)
        fields["co_exceptiontable"] = _exception_table(instructions, len(raw) // 2)
    elif _VERSION == (3, 10):
        fields["co_linetable"] = _line_table(spans, code.co_firstlineno)
    else:
        fields["co_lnotab"] = _lnotab(spans, code.co_firstlineno)
    assembled: CodeType = code.replace(co_code=bytes(raw), **fields)
    return assembled


def _emit(position: "_Position", *steps: "tuple[str, int]") -> "list[_Instruction]":
    """Instructions by name. `CALL n` calls what lies under n values, in any version."""
    emitted = []
    for name, arg in steps:
        if name != "CALL":
            emitted.append(_Instruction(_OP[name], arg, position))
        elif not _HAS_EXCEPTION_TABLE:
            emitted.append(_Instruction(_OP["CALL_FUNCTION"], arg, position))
        else:
            # Called like a method, the first value being its receiver, it needs no NULL pushed.
            if _OP["PRECALL"]:
                emitted.append(_Instruction(_OP["PRECALL"], arg - 1, position, 1))
            emitted.append(_Instruction(_OP["CALL"], arg - 1, position, 4 if _OP["PRECALL"] else 3))
    return emitted


def _deepest_block(instructions: "list[_Instruction]") -> int:
    """How many blocks are open at once, at most. Before 3.11, one too many is fatal."""
    opens = {_OP["SETUP_FINALLY"], _OP["SETUP_WITH"], _OP["SETUP_ASYNC_WITH"]}
    closes = {_OP["POP_BLOCK"], _OP["POP_EXCEPT"], _OP["END_ASYNC_FOR"]}
    depths: dict[_Instruction, int] = {}
    depth = deepest = 0
    for instruction in instructions:
        depth = depths.get(instruction, depth)
        depth += (instruction.op in opens) - (instruction.op in closes)
        deepest = max(deepest, depth)
        if instruction.target:
            depths.setdefault(instruction.target, depth)
    return deepest


def _load(code: "CodeType", name: str) -> "tuple[str, int]":
    if name not in code.co_cellvars:
        return "LOAD_FAST", code.co_varnames.index(name)
    return "LOAD_DEREF", (code.co_varnames if _HAS_EXCEPTION_TABLE else code.co_cellvars).index(
        name
    )


def _protect(body: "list[_Instruction]", on_error: _Instruction) -> None:
    """From 3.11 on: sends what the body does not catch to `on_error`."""
    uncaught = (on_error, 1)
    for instruction in body:
        handler = instruction.handler
        instruction.handler = (handler[0], handler[1] + 2 * _KEPT_ON_STACK) if handler else uncaught
        # These arguments tell close() that a generator has no handler, and need not be resumed.
        if _VERSION == (3, 12) and instruction.op == _OP["YIELD_VALUE"]:
            instruction.arg += 1
        elif _VERSION >= (3, 13) and instruction.op == _OP["RESUME"]:
            instruction.arg &= ~_NO_HANDLER_FLAG


def _rewrite(code: "CodeType", probe: _Probe, names: "list[str]") -> "CodeType":
    """Gives code that acts as this would, if `call` were not a variable:

    call = _enter(probe, (a, b))
    try:
        result = <the body>
    except BaseException as error:
        _failed(error)
        raise
    return _leave(call, result)
    """
    enter, leave, failed, own = (("LOAD_CONST", len(code.co_consts) + at) for at in range(4))
    instructions = _disassemble(code)
    # What sets up cells and generators stays in front.
    openers = (_OP["RESUME"], _OP["GEN_START"])
    start = next((at + 1 for at, found in enumerate(instructions) if found.op in openers), 0)
    head, body = instructions[:start], instructions[start:]

    # On the body's first line, the prologue gives debuggers and coverage no line of its own.
    first = next((found.position for found in body if found.position[0]), _NOWHERE)
    loads = [_load(code, name) for name in names]
    head += _emit(first, leave, enter, own, *loads, ("BUILD_TUPLE", len(loads)), ("CALL", 2))
    reraise = [("CALL", 1), ("POP_TOP", 0), ("RERAISE", 1)]
    if _HAS_EXCEPTION_TABLE:
        on_error = _emit(_NOWHERE, failed, ("COPY", 2), *reraise)
        _protect(body, on_error[0])
        ending = [("CALL", 2), ("RETURN_VALUE", 0)]
    else:
        if _deepest_block(body) >= _MAX_BLOCKS:
            raise ValueError("its blocks are nested too deeply")
        error = [("DUP_TOP_TWO", 0), ("POP_TOP", 0)]
        on_error = _emit(_NOWHERE, *error, failed, ("ROT_TWO", 0), *reraise)
        head += _emit(first, ("SETUP_FINALLY", 0))
        head[-1].target = on_error[0]
        ending = [("CALL", 2), ("POP_BLOCK", 0), ("RETURN_VALUE", 0)]

    return_value, return_constant = _OP["RETURN_VALUE"], _OP["RETURN_CONST"]
    for instruction in body:
        head.append(instruction)
        if instruction.op == return_value or instruction.op == return_constant:
            result = [("LOAD_CONST", instruction.arg)] if instruction.op == return_constant else []
            opening, *rest = _emit(instruction.position, *result, *ending)
            # Changed in place, since jumps may lead to it.
            instruction.op, instruction.arg = opening.op, opening.arg
            instruction.caches = opening.caches
            for added in (instruction, *rest):
                added.handler = (on_error[0], 1)
            head += rest
    return _assemble(
        code,
        head + on_error,
        co_consts=(*code.co_consts, _enter, _leave, _failed, probe),
        co_stacksize=max(code.co_stacksize + _KEPT_ON_STACK, len(loads) + 4, 12),
    )


# ---- What wrapped code calls ---------------------------------------------------------------------

_labels: "dict[str, str]" = {}
_rewritten: "dict[str, tuple[CodeType, CodeType]]" = {}
_gaps: "set[tuple[str, str, int]]" = set()


def report_gap(file: str, name: str, line: int, reason: str) -> None:
    """Says in the trace that a function runs unrecorded."""
    if (file, name, line) not in _gaps:
        _gaps.add((file, name, line))
        _announce(
            f'{{"p":"gap","fn":{_quote(_cut(name))},"file":{_quote(_cut(file, 400))},'
            f'"line":{line},"why":{_quote(_cut(reason))}}}\n'
        )


def _as_written(names: "list[str]", function: str) -> "tuple[str, ...]":
    """Inside class Cart, Python renames a parameter `__size` to `_Cart__size`."""
    for scope in function.split(".")[:-1]:
        mangled = f"_{scope.lstrip('_')}__"
        names = [name[len(mangled) - 2 :] if name.startswith(mangled) else name for name in names]
    return tuple(names)


def recording_code(
    code: "CodeType", place: "tuple[str, str, int, str]", static: bool, minimal: bool
) -> "CodeType":
    """A copy of a function's code that records its calls, or else the code itself.

    `place` is the file, the qualified name, the line and the reference.
    """
    if code.co_consts and type(code.co_consts[-1]) is _Probe:
        return code
    names = iter(code.co_varnames)
    positional = list(islice(names, code.co_argcount))
    keywords = list(islice(names, code.co_kwonlyargcount))
    if place[1].rpartition(".")[0][-1:] not in ("", ">") and not static:
        del positional[:1]
    if code.co_flags & _VARARGS:
        positional.append(f"*{next(names)}")
    if code.co_flags & _VARKEYWORDS:
        keywords.append(f"**{next(names)}")
    try:
        if not _IS_SUPPORTED:
            raise ValueError(f"{sys.implementation.name} {sys.version.split()[0]} is not supported")
        shown = [_as_written(names, place[1]) for names in (positional, keywords)]
        probe = _Probe(place, shown[0], shown[1], code.co_flags, minimal)
        read = [] if minimal else [name.lstrip("*") for name in positional + keywords]
        return _rewrite(code, probe, read)
    except Exception as error:
        if not _is_own(error):
            raise
        report_gap(*place[:3], str(error))
        return code


def _mark(
    file: str, name: str, line: int, reference: str, static: bool = False, minimal: bool = False
) -> "Callable[[_Function], _Function]":
    def swap_code(function: "Any") -> "Any":
        if _recording is None:
            return function
        if type(function) is not _PlainFunction:
            report_gap(file, name, line, "a decorator stands below the marker")
            return function
        code = function.__code__
        # A nested function is defined over and over.
        known = _rewritten.get(reference)
        if known is None or known[0] is not code:
            # One module may have copied the marker of another, along with its other globals.
            place = (_labels.get(code.co_filename, file), name, line, reference)
            known = _rewritten[reference] = code, recording_code(code, place, static, minimal)
        function.__code__ = known[1]
        return function

    return swap_code


def marker(file: str) -> "Callable[..., Callable[[_Function], _Function]]":
    """The decorator for the functions of one file, which has this name in the trace."""
    _labels[_get_frame(1).f_code.co_filename] = file
    return partial(_mark, file)


_begin_process()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_begin_process)
if _MAX_CALLS:
    atexit.register(_write_final_counts)
