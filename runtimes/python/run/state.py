# What objects hold before and after a call, and which of them are the same.

_UNSET = "<unset>"
_UNCHANGING = (int, float, complex, str, bytes, tuple, frozenset, range, slice, type(None))
_NOT_DATA = (type, _PlainFunction, type(len), type(sys))
_INSPECTED_OBJECTS = 60

_identities: "dict[int, int]" = {}
_identity_numbers = count(1)
# An object keeps its address, and so its identity, for as long as it is watched or held here.
_watchers: "dict[int, object]" = {}
_held: "dict[int, object]" = {}
_sweep_at = 64


def _is_mutable(value: object) -> bool:
    kind = type(value)
    if kind is list or kind is dict or kind is set or kind is bytearray:
        return True
    if issubclass(kind, _UNCHANGING) or issubclass(kind, _NOT_DATA):
        return False
    renderer = _renderers.get(_address(kind)) or _learn(kind)
    return _layout_of(renderer) is not None or issubclass(kind, (list, dict, set, *_queues()))


def _queues() -> "tuple[type, ...]":
    module = _modules.get("_collections")
    return () if module is None else (module.deque,)


def _layout_of(renderer: "Any") -> "_Layout | None":
    owner = getattr(renderer, "__self__", None)
    return owner if type(owner) is _Layout else None


def _may_be_held(value: object) -> bool:
    """Whether nothing in a value, as far as a short look goes, could tell that it died late."""
    found = [value]
    for item in found:
        kind = type(item)
        if kind is list or kind is tuple:
            inner = item[:ITEMS_PER_LEVEL]  # type: ignore[index]
        elif kind is dict:
            inner = [*islice(dict.keys(item), 3), *islice(dict.values(item), ITEMS_PER_LEVEL)]  # type: ignore[arg-type]
        elif kind is str or kind is int or item is None or issubclass(kind, _NOT_DATA):
            continue
        elif _inherited(kind, "__del__") or getweakrefcount(item) > (_address(item) in _watchers):
            return False
        else:
            inner = get_referents(item)[:ITEMS_PER_LEVEL]
        if len(found) < _INSPECTED_OBJECTS:
            found += inner
    return True


def _release(key: int) -> None:
    _identities.pop(key, None)
    _held.pop(key, None)


def _sweep(phase: str = "start", _details: object = None) -> None:
    """Lets go of the objects that nothing else holds."""
    global _sweep_at
    if phase == "start":
        for key in list(_held):
            if sys.getrefcount(_held.get(key)) <= 2:
                _release(key)
        _sweep_at = 2 * len(_held) + 64


def _identity(value: object) -> int:
    """The number of a mutable object, or 0 if it cannot be told from a later one at its address."""
    key = _address(value)
    if key not in _identities:
        try:
            # The dead weak reference is `pop`'s default, as in `_learn`.
            _watchers[key] = ref(value, partial(_identities.pop, key))
        except TypeError:
            if not _may_be_held(value):
                return 0
            _held[key] = value
        _identities[key] = next(_identity_numbers)
        if len(_held) > _sweep_at:
            _sweep()
    return _identities.get(key, 0)


def _snapshot(value: "Any") -> "tuple[str, dict[str, str]]":
    """A mutable value's text, and that of each part by the suffix that leads to it."""
    kind, room = type(value), _VALUE_LIMIT // 3
    try:
        if layout := _layout_of(_renderers.get(_address(kind))):
            texts = layout.texts(value)
            return _cut(layout.arranged(texts)), {f".{field}": texts[field] for field in texts}
        parts = {}
        if issubclass(kind, dict):
            for key, item in list(islice(dict.items(value), COMPARED_FIELDS)):
                text = MASKED_MARKER if _is_secret_key(key) else _show(item, room, 2)
                parts[f"[{_show(key, room, 1)}]"] = text
        elif kind is list:
            parts = {f"[{at}]": _show(x, room, 2) for at, x in enumerate(value[:COMPARED_FIELDS])}
        return _value(value), parts
    except Exception as error:
        if not _is_own(error):
            raise
        return NOT_CAPTURED_MARKER, {}


def _json_object(texts: "dict[str, str]") -> str:
    return "{" + ",".join([f"{_quote(name)}:{_quote(texts[name])}" for name in texts]) + "}"


def _changes(call: "_RunCall", probe: "_RunProbe") -> "dict[str, str]":
    """The keys `ch` and `cf` of a call that has ended."""
    changed: dict[str, str] = {}
    fields: list[str] = []
    values = call.arguments()
    for at, (text, parts) in call.before.items() if values else ():
        name, value = probe.read[at], values[at]
        now, parts_now = _snapshot(value)
        # An object's text may differ only in the order of its fields.
        is_object = _layout_of(_renderers.get(_address(type(value)))) is not None
        if parts == parts_now and (is_object or text == now) and text:
            continue
        changed[name] = now
        if _address(value) in _held and not _may_be_held(value):
            _release(_address(value))
        # What a constructor built, and a list whose items have moved, are clearer whole.
        if not text or (type(value) is list and len(parts) != len(parts_now)):
            continue
        for part in {**parts, **parts_now}:
            old, new = _cut(parts.get(part, _UNSET)), _cut(parts_now.get(part, _UNSET))
            if old != new and len(fields) < ITEMS_PER_LEVEL:
                fields.append(f"{_quote(name + part)}:[{_quote(old)},{_quote(new)}]")
    keys = {"ch": _json_object(changed)} if changed else {}
    return {**keys, "cf": "{" + ",".join(fields) + "}"} if fields else keys


def _yielded(probe: "_RunProbe", value: object) -> object:
    """Runs as a generator yields. A long run of objects is counted without being rendered."""
    if _recording and probe.generators:
        call: Any = _open.get(hash(_get_frame(1)))
        if call is not None and call.yields is not None:
            number, texts = call.yields[0] + 1, call.yields[1]
            is_shown = number <= 1000 or _are_scalars((value,))
            texts[FIRST_YIELDS:] = ()
            texts.append(_value(value) if is_shown else NOT_CAPTURED_MARKER)
            call.yields = number, texts
    return value


def _yields(number: int, texts: "list[str]") -> str:
    last = f',"last":{_quote(texts[-1])}' if number > FIRST_YIELDS else ""
    return f'{{"n":{number},"first":[{",".join(map(_quote, texts[:FIRST_YIELDS]))}]{last}}}'


def _locals_of(frame: "FrameType", probe: "_RunProbe") -> "dict[str, Any]":
    """A frame's variables. Before 3.13 they come in the very dict that `locals()` gives out."""
    if _VERSION >= (3, 13):
        return dict(frame.f_locals)
    if probe.uses_locals:
        return {}
    shared = frame.f_locals
    found = {name: shared[name] for name in probe.variables if name in shared}
    # Left there, they would outlive the variables. A debugger writes that dict back, though.
    if frame.f_trace is None:
        for name in found:
            del shared[name]
    return found


def _watched_values(frame: "FrameType", probe: "_RunProbe") -> str:
    """The key `w`. Evaluating it is the program's own code, and goes unrecorded."""
    scope, texts, thread = {**frame.f_globals, **_locals_of(frame, probe)}, {}, get_ident()
    for expression in probe.watches:
        _muted.add(thread)
        try:
            value = eval(expression, scope)
            texts[expression] = MASKED_MARKER if _secret[expression] else _value(value)
        except Exception as error:
            texts[expression] = f"<raised {_describe(error, probe)}>"
        finally:
            _muted.discard(thread)
    return _json_object(texts)


collector_callbacks.append(_sweep)
