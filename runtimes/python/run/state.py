# What objects hold before and after a call, and which of them are the same.

_UNSET = "<unset>"
_NOT_DATA = (type, _PlainFunction, type(len), type(sys))
_INSPECTED_OBJECTS = 60
_weak_list_of = vars(type)["__weakrefoffset__"].__get__

_identities: "dict[int, int]" = {}
_identity_numbers = count(1)
# An object keeps its address, and so its identity, for as long as it is watched or held here.
_watchers: "dict[int, object]" = {}
_held: "dict[int, object]" = {}
_sweep_at = 64


def _is_mutable(value: object) -> bool:
    kind = type(value)
    if kind is int or kind is str or value is None or kind is bool or kind is tuple:
        return False
    if kind is list or kind is dict or kind is set or kind is bytearray:
        return True
    if _layout_of(kind):
        return not issubclass(kind, _NOT_DATA)
    return _name_of(kind) in ("deque", "ndarray", "array")


def _layout_of(kind: type) -> "_Layout | None":
    owner = getattr(_renderers.get(_address(kind)) or _learn(kind), "__self__", None)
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
        elif _inherited(kind, "__del__") or getweakrefcount(item) > (_address(item) in _identities):
            return False
        else:
            inner = get_referents(item)[:ITEMS_PER_LEVEL]
        if len(found) < _INSPECTED_OBJECTS:
            found += inner
    return True


def _release(key: int) -> None:
    _identities.pop(key, None)
    _held.pop(key, None)


def _sweep() -> None:
    """Lets go of the objects that nothing else holds."""
    global _sweep_at
    for key in list(_held):
        if sys.getrefcount(_held.get(key)) <= 2:
            _release(key)
    _sweep_at = 2 * len(_held) + 64


def _before_collecting(phase: str, details: "dict[str, int]") -> None:
    if phase == "start" and details["generation"] == 2:
        _sweep()


def _watch(value: object) -> None:
    key = _address(value)
    # The dead reference is `pop`'s default, as in `_learn`.
    _watchers[key] = ref(value, partial(_identities.pop, key))
    _held.pop(key, None)


def _identity(value: object, borrowed: "list[object] | None" = None) -> int:
    """The number of a mutable object, or 0 if it cannot be told from a later one at its address.

    Code that walks `dir(value)` would find a watcher as `__weakref__`. So a call that holds the
    value anyway has it unwatched, and lists it in `borrowed` to be watched again.
    """
    key = _address(value)
    if key in _held:
        return _identities.get(key, 0)
    if not _weak_list_of(type(value)):
        if not _may_be_held(value):
            return 0
        _held[key] = value
        if len(_held) > _sweep_at:
            _sweep()
    elif borrowed is not None:
        borrowed.append(value)
        _held[key] = value
        _watchers.pop(key, None)
    elif key not in _identities:
        _watch(value)
    return _identities.get(key) or _identities.setdefault(key, next(_identity_numbers))


class _Snapshot:
    """A mutable value's text, and its first fields and items, as they are now."""

    __slots__ = ("fields", "is_plain", "items", "keys", "outline", "text")

    def __init__(self, value: "Any") -> None:
        kind, layout = type(value), _layout_of(type(value))
        self.fields: dict[str, str] = {}
        self.keys: list[str] = []
        self.items: list[Any] = []
        self.text, self.is_plain = NOT_CAPTURED_MARKER, True
        try:
            if layout:
                self.fields = layout.texts(value)
            if layout and not layout.content:
                # Its text may change with the order of its fields alone, and so is not compared.
                self.text, self.outline = _cut(layout.arranged(self.fields)), ""
                return
            if issubclass(kind, dict):
                self.keys = list(islice(dict.keys(value), COMPARED_FIELDS))
                self.items = list(islice(dict.values(value), COMPARED_FIELDS))
            elif kind is list:
                self.items = value[:COMPARED_FIELDS]
            if not (_are_scalars(self.keys) and _are_scalars(self.items)):
                self.items, self.is_plain = list(self.item_texts().items()), False
                self.keys = []
            self.text = _value(value)
        except Exception as error:
            if not _is_own(error):
                raise
            self.keys, self.items = [], []
        self.outline = f"{self.text}{self.keys}{self.items}"

    def item_texts(self) -> "dict[str, str]":
        room = _VALUE_LIMIT // 3
        return {
            f"[{_show(key, room, 1)}]": MASKED_MARKER if _is_secret_key(key) else _show(x, room, 2)
            for key, x in zip(self.keys or count(), self.items)
        }

    def parts(self) -> "dict[str, str]":
        """The text of each field and item, by the suffix that leads to it."""
        fields = {f".{name}": text for name, text in self.fields.items()}
        return {**(self.item_texts() if self.is_plain else dict(self.items)), **fields}


def _json_object(texts: "dict[str, str]") -> str:
    return "{" + ",".join([f"{_quote(name)}:{_quote(texts[name])}" for name in texts]) + "}"


def _changes(call: "_RunCall", probe: "_RunProbe") -> "dict[str, str]":
    """The keys `ch` and `cf` of a call that has ended."""
    changed: dict[str, str] = {}
    fields: list[str] = []
    values = call.arguments()
    for at, before in call.before.items() if values else ():
        name, value = probe.read[at], values[at]
        now = _Snapshot(value)
        if before and (before.fields, before.outline) == (now.fields, now.outline):
            continue
        changed[name] = now.text
        if not _weak_list_of(type(value)) and not _may_be_held(value):
            _release(_address(value))
        # What a constructor built, and a list whose items have moved, are clearer whole.
        if not before or (type(value) is list and len(before.items) != len(now.items)):
            continue
        parts, parts_now = before.parts(), now.parts()
        for part in {**parts, **parts_now}:
            old, new = parts.get(part, _UNSET), parts_now.get(part, _UNSET)
            if old != new and len(fields) < ITEMS_PER_LEVEL:
                fields.append(f"{_quote(name + part)}:[{_quote(_cut(old))},{_quote(_cut(new))}]")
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
    if probe.uses_locals and _VERSION < (3, 13):
        return {}
    shared = frame.f_locals
    found = {name: shared[name] for name in probe.variables if name in shared}
    # Left there, they would outlive the variables. But a debugger or a callee may have the dict.
    if _VERSION < (3, 13) and frame.f_trace is None and sys.getrefcount(shared) <= 3:
        for name in probe.all_variables:
            shared.pop(name, None)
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
            _forget_muted_marks()
    return _json_object(texts)


collector_callbacks.append(_before_collecting)
