# Values as text. A renderer takes a value, the characters left and the levels left. None runs the
# program's code: they go through the methods of built-in base classes, never the value's own.

_MAX_DEPTH = 5
_MAX_SORTED = 100
# Decimal digits take quadratic time, and Python refuses to make too many.
_MAX_BITS = 2000
# What a cut such as `, …(len 1200)` takes, and the least room in which an item is worth showing.
_CUT_ROOM = 14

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
# Objects whose fields are being rendered, each with the thread that is at it.
_being_shown: "set[tuple[int, int]]" = set()


def _cut(text: str, limit: int = _VALUE_LIMIT) -> str:
    return text if len(text) <= limit else text[: limit - 1] + CUT_MARKER


def _value(value: "Any") -> str:
    """An argument or a result, as the trace shows it."""
    kind = type(value)
    try:
        if kind is str:
            text = repr(value[:_VALUE_LIMIT])
            if len(text) > _VALUE_LIMIT:
                text = _show_text(str, value, _VALUE_LIMIT, 0)
        elif value is None or (kind is int and value.bit_length() < _MAX_BITS):
            text = repr(value)
        else:
            renderer = _renderers.get(_address(kind)) or _learn(kind)
            text = renderer(value, _VALUE_LIMIT, _MAX_DEPTH)
    except Exception as error:
        if not _is_own(error):
            raise
        return NOT_CAPTURED_MARKER
    return text if len(text) <= _VALUE_LIMIT else _cut(text)


def _show(value: "Any", room: int, depth: int) -> str:
    kind = type(value)
    if kind is str:
        if len(value) <= room and len(text := repr(value)) <= room:
            return text
        return _show_text(str, value, room, 0)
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
            if len(item) > _VALUE_LIMIT:
                return False
        elif not (kind is float or kind is bool or item is None):
            return False
    return True


def _show_sequence(value: "Any", room: int, depth: int) -> str:
    """A list or a tuple, not of a subclass."""
    size = len(value)
    if (depth or size <= 3) and _are_scalars(items := value[:ITEMS_PER_LEVEL]):
        text = repr(items)
        if size > ITEMS_PER_LEVEL:
            text = f"{text[:-1]}, {CUT_MARKER}(len {size}){text[-1]}"
        if len(text) <= room:
            return text
    if type(value) is tuple:
        return _show_tuple(value, room, depth)
    return _show_items("[", value, "]", room, depth, size)


def _show_items(
    opening: str,
    items: "Iterable[Any]",
    closing: str,
    room: int,
    depth: int,
    size: int = 0,
    show: "_Renderer" = _show,
) -> str:
    """As many items as fit, then a cut that gives `size`, their number, if that is known."""
    parts: list[str] = []
    room -= len(opening) + len(closing)
    for item in items:
        left = room - _CUT_ROOM if len(parts) + 1 < size else room
        has_room = depth and len(parts) < ITEMS_PER_LEVEL and room > 0
        text = show(item, left, depth - 1) if has_room else ""
        if not has_room or (len(text) > left and parts):
            parts.append(f"{CUT_MARKER}(len {size})" if size else CUT_MARKER)
            break
        parts.append(text)
        room -= len(text) + 2
    return f"{opening}{', '.join(parts)}{closing}"


def _show_field(pair: "tuple[Any, Any]", room: int, depth: int) -> str:
    label = pair[0] if type(pair[0]) is str else _show(pair[0], room, depth)
    room -= len(label) + 1
    return f"{label}={MASKED_MARKER if _secret[label] else _show(pair[1], room, depth)}"


def _show_fields(name: str, fields: "Iterable[tuple[Any, Any]]", room: int, depth: int) -> str:
    return _show_items(f"{name}(", fields, ")", room, depth, 0, _show_field)


def _is_secret_key(key: "Any") -> bool:
    if type(key) is str and len(key) < _VALUE_LIMIT:
        return bool(_secret[key])
    if issubclass(type(key), str):
        return bool(_secret[str.__getitem__(key, slice(_VALUE_LIMIT))])
    return type(key) is bytes and _secret[key[:_VALUE_LIMIT].decode("latin-1")]


def _show_pair(pair: "tuple[Any, Any]", room: int, depth: int) -> str:
    key, item = pair
    label, secret = _show(key, room, depth), _is_secret_key(key)
    return f"{label}: {MASKED_MARKER if secret else _show(item, room - len(label) - 2, depth)}"


def _show_pairs(pairs: "Any", room: int, depth: int) -> str:
    return _show_items("{", pairs, "}", room, depth, len(pairs), _show_pair)


def _show_dict(value: "Any", room: int, depth: int) -> str:
    if type(value) is dict and len(value) <= ITEMS_PER_LEVEL and depth:
        copy = value.copy() if _are_scalars(value) else None
        if copy and _are_scalars(copy.values()) and not any(map(_is_secret_key, copy)):
            if len(text := repr(copy)) <= room:
                return text
    return _show_pairs(dict.items(value), room, depth)


def _show_tuple(value: "Any", room: int, depth: int) -> str:
    closing = ",)" if tuple.__len__(value) == 1 else ")"
    return _show_items("(", tuple.__iter__(value), closing, room, depth, tuple.__len__(value))


def _show_set(base: "Any", value: "Any", room: int, depth: int) -> str:
    size = base.__len__(value)
    if not size:
        return "set()" if type(value) is set else ""
    if not depth or size > _MAX_SORTED:
        return _show_items("{", base.__iter__(value), "}", room, depth, size)
    # A set's own order changes from run to run. Deep items get one level, to bound the work.
    texts = [_show(item, room, min(depth - 1, 1)) for item in base.__iter__(value)]
    texts.sort(key=lambda text: (len(text) if text.isdigit() else 0, text))
    return _show_items("{", texts, "}", room, depth, size, lambda text, _room, _depth: text)


def _show_text(base: "Any", value: "Any", room: int, _depth: int) -> str:
    """A string or bytes, with any cut inside the quotes."""
    size, room = base.__len__(value), max(room, 2 * _CUT_ROOM)
    text = repr(base.__getitem__(value, slice(room)))
    if len(text) <= room:
        return text
    cut, kept = f"{CUT_MARKER}(len {size})", room
    while (excess := len(text) + len(cut) - room) > 0 and kept:
        kept = max(min(kept, size) - max(excess * kept // len(text), 1), 0)
        text = repr(base.__getitem__(value, slice(kept)))
    closing = 2 if base is bytearray else 1
    return text[:-closing] + cut + text[-closing:]


def _inherited(kind: type, name: str) -> "Any":
    members = (_members_of(base) for base in _bases_of(kind))
    return next((found[name] for found in members if name in found), None)


def _has_plain_dict(kind: type) -> bool:
    """Whether reading __dict__ only reads; a proxy's own getter may build its target."""
    getter = _inherited(kind, "__dict__")
    if type(getter) is _Getter:
        return (getter.__doc__ or "").startswith("dictionary for instance variables")
    return type(getter) is _Slot


class _Layout:
    """Shows the objects of one class by their fields."""

    def __init__(self, kind: type, content: "_Renderer | None" = None) -> None:
        """`content` shows what an object holds by being a list, a dict or a set."""
        self.name, self.has_dict, self.content = _name_of(kind), _has_plain_dict(kind), content
        self.slots = [
            field
            for base in reversed(_bases_of(kind))
            if "__slots__" in _members_of(base)
            for field, member in _members_of(base).items()
            if type(member) is _Slot and _inherited(kind, field) is member
        ]
        self.formats: dict[str, str] = {}
        # Each field as it was first seen, and those that have been otherwise since.
        self.first_seen: dict[str, str] = {}
        self.differed: set[str] = set()

    def fields(self, value: object) -> "list[tuple[Any, Any]]":
        """The first few more than are ever shown or compared."""
        found = []
        for field in self.slots:
            try:
                found.append((field, _attribute(value, field)))
            except AttributeError:
                continue
        if self.has_dict:
            found += islice(dict.items(_attribute(value, "__dict__")), COMPARED_FIELDS + 1)
        return found

    def format_of(self, fields: "Iterable[str]") -> str:
        parts = [
            str.replace(field, "%", "%%")
            + (f"={MASKED_MARKER}%.0s" if _is_secret_key(field) else "=%r")
            for field in fields
        ]
        return f"{self.name.replace('%', '%%')}({', '.join(parts)})"

    def show(self, value: object, room: int, depth: int) -> str:
        """A few scalar fields go through a ready format."""
        fields, formats = None if self.slots else _attribute(value, "__dict__"), self.formats
        if type(fields) is dict and len(fields) <= ITEMS_PER_LEVEL and len(formats) < _MAX_SORTED:
            items = tuple(fields.values())
            if _are_scalars(items):
                try:
                    names = "=".join(fields)
                    form = formats.get(names) or formats.setdefault(names, self.format_of(fields))
                    if len(text := form % items) <= room:
                        return text
                except TypeError:
                    pass  # A key that is no string.
        if depth < _MAX_DEPTH:
            return self.show_inner(value, room, depth)
        return self.arranged(self.texts(value))

    def show_inner(self, value: object, room: int, depth: int) -> str:
        """An object that lies inside itself is not shown again."""
        key = _address(value), get_ident()
        if key in _being_shown:
            return f"{self.name}({CUT_MARKER})"
        try:
            _being_shown.add(key)
            return _show_fields(self.name, self.fields(value), room, depth)
        finally:
            _being_shown.discard(key)

    def show_container(self, value: object, room: int, depth: int) -> str:
        assert self.content
        if not (fields := self.fields(value)):
            return self.content(value, room, depth)
        opening = self.content(value, room // 2, depth)[:-1] + ", "
        return _show_items(opening, fields, ")", room, depth, 0, _show_field)

    def texts(self, value: object) -> "dict[str, str]":
        """Each field's text, in no more room than leaves the others some."""
        fields, texts = self.fields(value), {}
        share = max(_VALUE_LIMIT - len(self.name) - _CUT_ROOM * len(fields), _VALUE_LIMIT // 3)
        key = _address(value), get_ident()
        try:
            _being_shown.add(key)
            for field, item in fields:
                label = field if type(field) is str else _show(field, share, 1)
                if _secret[label]:
                    texts[label] = MASKED_MARKER
                else:
                    texts[label] = _show(item, share, _MAX_DEPTH - 1)
        finally:
            _being_shown.discard(key)
        return texts

    def arranged(self, texts: "dict[str, str]") -> str:
        """An outermost object. If it does not fit, the fields that have differed come first."""
        if len(texts) <= ITEMS_PER_LEVEL:
            whole = f"{self.name}({', '.join(map('='.join, texts.items()))})"
            if len(whole) <= _VALUE_LIMIT:
                return whole
        if len(self.first_seen) < 10 * COMPARED_FIELDS:
            seen = self.first_seen.setdefault
            self.differed.update([key for key, text in texts.items() if seen(key, text) != text])
        share = max(_VALUE_LIMIT // min(len(texts) or 1, 3), 2)
        parts: list[str] = []
        room = _VALUE_LIMIT - len(self.name) - 3
        for field in sorted(texts, key=self.differed.__contains__, reverse=True):
            part = (
                f"{field}={_cut(texts[field], min(share, max(room - len(field) - 3, _CUT_ROOM)))}"
            )
            room -= len(part) + 2
            if room < 0 or len(parts) == ITEMS_PER_LEVEL:
                parts.append(CUT_MARKER)
                break
            parts.append(part)
        return f"{self.name}({', '.join(parts)})"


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
        if known_as in _LIBRARY_CLASSES and (renderer := _LIBRARY_CLASSES[known_as](kind, base)):
            return renderer
        if type(_members_of(base).get("__repr__")) is _SlotWrapper:
            renderer = _builtin_renderer(kind, base, known_as)
            if renderer and kind is not base and issubclass(base, (list, dict, set)):
                return _Layout(kind, renderer).show_container
            if renderer:
                return renderer
    layout = _Layout(kind)
    if layout.slots or layout.has_dict:
        return layout.show
    return lambda _value, _room, _depth: f"<{layout.name}>"


def _learn(kind: type) -> "_Renderer":
    key = _address(kind)
    renderer = _renderers[key] = _choose_renderer(kind)
    # A callback written in Python could swallow a signal's exception; the weakref is pop's default.
    _watched[key] = ref(kind, partial(_renderers.pop, key))
    return renderer
