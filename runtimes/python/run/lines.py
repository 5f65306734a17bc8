# The steps of a call, with loops folded.

# After this many steps, one that is held back reads only the locals that are quick to compare.
_CLOSE_STEPS = 1000
_HITS_A_RECORD = 150


class _Steps:
    """What a call that records lines has written, and what it holds back."""

    def __init__(self, call: "_RunCall", probe: "_RunProbe", frame: "FrameType") -> None:
        self.opening, self.probe = f'{{"p":"line","id":"{call.ident.decode()}","n":', probe
        self.number = self.line = 0
        self.condition = ""
        self.moves: dict[tuple[int, str, int], int] = {}
        self.held: list[tuple[int, tuple[int, str, int], dict[str, str]]] = []
        self.texts: dict[str, str] = {}
        self.scalars: dict[str, object] = {}
        # The entry has told of the parameters.
        self.changed(frame, True)
        for name in frame.f_code.co_freevars:
            self.texts.pop(name, None)
            self.scalars.pop(name, None)

    def changed(self, frame: "FrameType", is_close: bool) -> "dict[str, str]":
        """The locals whose text is not what it was."""
        found, texts, scalars = {}, self.texts, self.scalars
        for name, value in _locals_of(frame, self.probe).items():
            if scalars.get(name, scalars) is value:
                continue
            kind = type(value)
            if kind is int or kind is str or kind is float or kind is bool or value is None:
                scalars[name] = value
            elif is_close and name != "__class__":
                scalars.pop(name, None)
            else:
                continue
            text = MASKED_MARKER if _secret[name] else _value(value)
            if texts.get(name) != text:
                texts[name] = found[name] = text
        return found

    def write(self, number: int, keys: str, values: "dict[str, str]", hits: str = "") -> None:
        room = _VALUE_LIMIT
        while True:
            shown = f',"v":{_json_object(values)}' if values else ""
            record = f"{self.opening}{number}{keys}{shown}{hits}}}\n"
            if len(record.encode("utf-8", "replace")) <= _MAX_RECORD:
                _announce(record)
                return
            room //= 2
            kept = list(values)[: None if room > _CUT_ROOM else len(values) * 3 // 4]
            values = {name: _cut(values[name], max(room, _CUT_ROOM)) for name in kept}

    def write_held(self) -> None:
        held, self.held = self.held, []
        for number, (_, condition, line), values in held:
            self.write(number, f',"l":{line}{condition}', values)

    def step(self, frame: "FrameType", line: int) -> None:
        move, held = (self.line, self.condition, line), self.held
        self.moves[move] = times = self.moves.get(move, 0) + 1
        self.number, self.line, self.condition = self.number + 1, line, ""
        is_new = times <= STEP_REPEATS
        held.append((self.number, move, self.changed(frame, is_new or self.number < _CLOSE_STEPS)))
        if is_new:
            self.write_held()
        elif len(held) > HELD_STEPS:
            dropped, values = held.pop(0)[2], held[0][2]
            for name in dropped:
                values.setdefault(name, dropped[name])

    def finish(self, frame: "FrameType") -> None:
        self.write_held()
        totals: dict[int, int] = {}
        for (_, _, line), times in self.moves.items():
            totals[line] = totals.get(line, 0) + times
        hits = [f'"{line}":{totals[line]}' for line in sorted(totals)]
        keys, values = self.condition, self.changed(frame, True)
        for start in range(0, len(hits) or 1, _HITS_A_RECORD):
            some = ",".join(hits[start : start + _HITS_A_RECORD])
            self.write(self.number + 1, keys, values, f',"hits":{{{some}}}')
            keys, values = "", {}


def _step(mark: int) -> None:
    """Runs before each statement, and as each condition is decided."""
    if not _recording:
        return
    try:
        frame = _get_frame(1)
        call: Any = _open.get(frame) or _open.get(hash(frame))
        if call is None or call.steps is None or call.probe is None:
            return
        if mark & 3 == _REACHED:
            call.steps.step(frame, mark >> 2)
        else:
            call.steps.condition = ',"c":true' if mark & 3 == _WAS_TRUE else ',"c":false'
    except Exception as error:
        if not _is_own(error):
            raise
