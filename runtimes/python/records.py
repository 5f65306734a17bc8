# What the records of a function share, and how a call's two are written.

_VARARGS, _VARKEYWORDS, _GENERATOR, _COROUTINE, _ASYNC_GENERATOR = 0x4, 0x8, 0x20, 0x80, 0x200
# Formatting a date, a float or a padded number would take as long as all the rest of a record.
_THREE_DIGITS = [b"%03d" % number for number in range(1000)]
_SHORT_DURATIONS = [b"0.000" + micros for micros in _THREE_DIGITS]
# An entry's time, ids, thread and `late` take fewer bytes than this.
_ENTRY_FRAME = 160
# An integer of this size needs no renderer, no quoting and no cut, nor do this many of them.
_SMALL_BITS, _FEW_INTEGERS = 64, 100

_probes: "list[_Probe]" = []
_serials = count(1)
_ident_format = b""
# When the millisecond of the last entry began, and that entry as far as its microseconds.
_millisecond = (0, b"")
_has_exited = False


class _Probe:
    """What the records of one function share. It is the last constant of its new code."""

    receiver = ""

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
        self.names = f'"fn":{_quote(_cut(place[1], VALUE_CHARACTERS))},"f":{_quote(place[3])}'

        # Each record is made by one format, which holds all that never changes.
        name, reference = (
            _json(_cut(text, VALUE_CHARACTERS)).replace(b"%", b"%%") for text in place[1::2]
        )
        entry = b'%b%bZ","id":"%b","th":"%b","fn":' + name + b',"f":' + reference
        self.entered = entry + b",%b}\n"
        self.room = _MAX_RECORD - _ENTRY_FRAME - len(entry)
        self.entered_with_integers = b""
        if minimal or (self.is_simple and len(positional) <= _FEW_INTEGERS):
            integers = b"" if minimal else b", ".join([b"%d"] * len(positional))
            sizes = b',"al":[%b]' % integers.replace(b" ", b"") if b"," in integers else b""
            self.entered_with_integers = entry + b',"a":"%b","k":""%b}\n' % (integers, sizes)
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
            f'{{"p":"fn","f":{_quote(reference)},"fn":{_quote(_cut(name, VALUE_CHARACTERS))},'
            f'"file":{_quote(_cut(file, 700))},"line":{line},"params":['
        )
        ending = f'],"self":{_quote(_cut(self.receiver, 100))}' if self.receiver else "]"
        ending += ',"min":true}\n' if self.minimal else "}\n"
        params = [_quote(param) for param in self.positional]
        while params and len(f"{record}{params}{ending}".encode("utf-8", "replace")) > _MAX_RECORD:
            params.pop()
        self.is_announced = _announce(record + ",".join(params) + ending)

    def late_keys(self, call: "Any") -> bytes:
        """What follows `f` in the entry of a call that was at first only counted."""
        return _arguments(self, call.values)


class _Thread(_local):
    label = b""


_thread = _Thread()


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


def _named_arguments(probe: _Probe, values: "tuple[Any, ...]") -> "tuple[list[str], list[str]]":
    """`a` and `k` of a function with starred, keyword-only or secret parameters."""
    positional: list[str] = []
    keywords: list[str] = []
    for name, value in zip(probe.positional, values):
        # Each value takes three characters or more, so the rest could never fit.
        items = value[: _MAX_RECORD // 3] if name[0] == "*" else (value,)
        room = _MAX_RECORD
        for item in items:
            positional.append(MASKED_MARKER if _secret[name] else _value(item))
            room -= len(positional[-1])
            if room < 0:
                break
    for name, value in zip(probe.keywords, values[len(probe.positional) :]):
        pairs = list(islice(value.items(), _MAX_RECORD // 4)) if name[0] == "*" else [(name, value)]
        for key, item in pairs:
            label = key if type(key) is str else _value(key)
            keywords.append(
                f"{label}={MASKED_MARKER if _secret[label] or _secret[name] else _value(item)}"
            )
    return positional, keywords


def _shortened(items: "list[str]", room: int) -> "list[str]":
    """The items that fit in so many characters when joined, the last of them cut."""
    for at, item in enumerate(items):
        if len(item) + (3 if at + 1 < len(items) else 0) > room:
            return [*items[:at], item[: max(room - 1, 0)] + CUT_MARKER]
        room -= len(item) + 2
    return items


def _arguments(probe: _Probe, values: "tuple[Any, ...]") -> bytes:
    """The keys `a`, `k` and `al` of an entry, cut to fit it."""
    positional: list[str] = []
    keywords: list[str] = []
    if probe.is_simple:
        for value in values:
            positional.append(_value(value))
    else:
        positional, keywords = _named_arguments(probe, values)
    while True:
        first, second = ", ".join(positional), ", ".join(keywords)
        text = f'"a":{_quote(first)},"k":{_quote(second)}'
        if len(positional) + len(keywords) > 1:
            text += f',"al":{[*map(len, positional + keywords)]}'.replace(" ", "")
        keys = text.encode("utf-8", "replace")
        if len(keys) <= probe.room:
            return keys
        room = max(len(first), len(second)) * 7 // 8
        positional, keywords = _shortened(positional, room), _shortened(keywords, room)


def _write_entry(
    call: "_Call",
    probe: _Probe,
    values: "tuple[Any, ...]",
    parent: bytes,
    keys: bytes = b"",
    is_late: bool = False,
) -> None:
    """`keys` stands in for the arguments, if they are rendered already."""
    global _unchecked_bytes
    if not probe.is_announced:
        probe.announce()
    if _unchecked_bytes <= 0:
        _check_trace()
    if not _recording:
        return
    now, thread = _wall_clock(), _thread.label or _label_thread()
    form, sizes = probe.entered_with_integers, ()
    for value in values:
        if type(value) is not int or value.bit_length() > _SMALL_BITS:
            form = b""
            break
        sizes += (len(f"{value}"),)  # type: ignore[assignment]
    if is_late:
        now = _wall_clock() - _clock() + call.started
        thread = call.thread if probe.can_suspend else thread
        keys += b',"late":true'
    if keys or not form:
        form, values = probe.entered, (keys or _arguments(probe, values),)
    elif len(sizes) > 1:
        values += sizes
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


def _write_exit(call: "_Call", form: bytes, outcome: "bytes | int", ended: int) -> None:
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


def _write_count(probe: _Probe, calls: int) -> None:
    ending = ',"end":true' if _has_exited else ""
    _announce(f'{{"p":"count","pr":"{_tag}",{probe.names},"n":{calls}{ending}}}\n')


def _counted(probe: _Probe) -> int:
    return int(repr(probe.past_limit)[len("count(") : -1]) - 1


def _write_counts() -> None:
    for probe in _probes:
        if (calls := _counted(probe)) > 0:
            _write_count(probe, calls)


def _write_final_counts() -> None:
    global _has_exited
    _has_exited = True
    _write_counts()
