# Renderers for the types of Python's own library.


def _show_frozen(base: "Any", value: "Any", room: int, depth: int) -> str:
    return _show_pairs(base.items(value), room, depth)


def _show_ordered(base: "Any", value: "Any", room: int, depth: int) -> str:
    # Walking an OrderedDict in its own order hashes the keys.
    keys = list(islice(dict.keys(value), _MAX_SORTED + 1))
    if len(keys) > _MAX_SORTED or not all(type(key) is str or type(key) is int for key in keys):
        return _show_dict(value, room, depth)
    return _show_pairs([(key, dict.get(value, key)) for key in base.__iter__(value)], room, depth)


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
            if view.ndim == 1:
                items = view[: ITEMS_PER_LEVEL + 1].tolist()
                return _show_items("[", items, "]", room, depth, len(view))
            items = view.tolist()
    except (ValueError, NotImplementedError):
        return NOT_CAPTURED_MARKER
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
    return lambda value, room, depth: f"{name}({inner(value, room - len(name) - 2, depth)})"


def _iterated(base: "Any") -> "_Renderer":
    return lambda value, room, depth: _show_items(
        "[", base.__iter__(value), "]", room, depth, base.__len__(value)
    )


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
_BUFFERS = {"builtins.memoryview", "array.array", "numpy.float32", "numpy.bool"}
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


def _slotted(show: "Callable[..., str]", kind: type, base: type) -> "_Renderer | None":
    return (
        _called(_name_of(kind), partial(show, base)) if "__slots__" in _members_of(base) else None
    )


# From the name of a base class to what makes a renderer, given the class and that base.
_LIBRARY_CLASSES: "dict[str, Callable[[type, type], _Renderer | None]]" = {
    "pathlib.PurePath": partial(_slotted, _show_path),
    "pathlib._local.PurePath": partial(_slotted, _show_path),
    "uuid.UUID": partial(_slotted, _show_uuid),
    "fractions.Fraction": partial(_slotted, _show_fraction),
}
