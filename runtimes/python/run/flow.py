# Where line probes go in a function's bytecode. A probe adds a mark to the function's flags:
# a statement's line, times four, plus what happened there.

_CALLED, _REACHED, _WAS_TRUE, _WAS_FALSE = 0, 1, 2, 3
# Among the constants that follow a function's own, after those that `_rewrite` needs.
_PROBE, _FLAGS, _STEP, _YIELDED, _FIRST_MARK = range(3, 8)

_NEVER_FALL_THROUGH = {
    _OP[name]
    for name in _OP
    if name.startswith(("JUMP_", "RETURN_")) or name in ("RAISE_VARARGS", "RERAISE")
}
_CONDITION_WORDS = (b"if", b"elif", b"while", b"case")
_OPEN_BLOCKS = {_OP["SETUP_FINALLY"], _OP["SETUP_WITH"], _OP["SETUP_ASYNC_WITH"]}


def _first_word(text: bytes) -> bytes:
    text = text.lstrip()
    return text[: len(text) - len(text.lstrip(b"abcdefghijklmnopqrstuvwxyz_0123456789"))]


def _inline_body(text: bytes) -> int:
    """The column of the body in a line such as `if n: return`, or 0 if there is none."""
    depth, quote = 0, ""
    for at, letter in enumerate(text.decode("latin-1")):
        if quote or letter in "'\"":
            quote = "" if letter == quote and text[at - 1] != ord("\\") else quote or letter
        elif letter == "#":
            break
        elif letter == ":" and not depth and text[at + 1 : at + 2] != b"=":
            return at + 1 if text[at + 1 :].partition(b"#")[0].strip() else 0
        else:
            depth += (letter in "([{") - (letter in ")]}")
    return 0


class _Outline:
    """A function's statements, each known by its first line; a body on that line, by minus it."""

    def __init__(self, statements: "list[int]", last: int, source: "list[bytes]") -> None:
        self.statement_at = {
            line: start
            for start, stop in zip(statements, [*statements[1:], last + 1])
            for line in range(start, stop)
        }

        def indent(line: int) -> int:
            return line and len(source[line - 1]) - len(source[line - 1].lstrip())

        words = {line: _first_word(source[line - 1]) for line in statements}
        self.loops = {line for line in statements if words[line] in (b"for", b"while", b"async")}
        conditions = {line for line in statements if words[line] in _CONDITION_WORDS}
        self.columns = {line: at for line in conditions if (at := _inline_body(source[line - 1]))}
        # From a condition to the statement that runs if it is true.
        self.bodies = {
            line: -line if line in self.columns else body
            for line, body in zip(statements, [*statements[1:], 0])
            if line in self.columns or (line in conditions and indent(body) > indent(line))
        }

    def statement_of(self, position: "_Position") -> int:
        line = position[0]
        if (
            line in self.columns
            and _HAS_EXCEPTION_TABLE
            and (position[2] or 0) >= self.columns[line]
        ):
            return -line  # type: ignore[no-any-return]
        return self.statement_at.get(line, 0)


class _Flow:
    """The ways by which control passes between the instructions of a body."""

    def __init__(self, body: "list[_Instruction]", outline: _Outline) -> None:
        self.outline, self.index = outline, {one: at for at, one in enumerate(body)}
        self.sources: dict[_Instruction, list[tuple[_Instruction, bool]]] = {i: [] for i in body}
        # Where an exception lands, and what a finished loop jumps past: nothing may stand before.
        self.closed = {one.handler[0] for one in body if one.handler}
        for one, following in zip(body, body[1:]):
            if one.op not in _NEVER_FALL_THROUGH:
                self.sources[following].append((one, False))
        for one in body:
            if one.target not in self.sources or one.op == _OP["END_ASYNC_FOR"]:
                continue
            if one.op in _OPEN_BLOCKS:
                # An error in awaiting `__aexit__` is worded by the instruction before.
                size = 1 + (one.op == _OP["SETUP_ASYNC_WITH"])
                self.closed.update(body[self.index[one.target] :][:size])
                continue
            self.sources[one.target].append((one, True))
            if one.op == _OP["FOR_ITER"] and _VERSION >= (3, 12):
                self.closed.update(body[self.index[one.target] :][: 1 + (_VERSION >= (3, 13))])
        self.body = body
        self.owners: dict[_Instruction, int] = {}
        for one in body:
            line = self.statement_of(one)
            before = (self.owners[i] for i, _ in self.sources[one] if i in self.owners)
            self.owners[one] = line or next(before, 0)
        self.undecided = self.find_undecided()

    def statement_of(self, one: _Instruction) -> int:
        return 0 if one in self.closed else self.outline.statement_of(one.position)

    def begins(self, source: _Instruction, one: _Instruction) -> int:
        """The statement that is begun by going from `source` to `one`, if any."""
        line, at = self.statement_of(one), self.index[one]
        if self.index[source] >= at and source.op != _OP["JUMP_BACKWARD_NO_INTERRUPT"]:
            return line if line != self.owners[source] or line in self.outline.loops else 0
        return line if line != self.owners[source] and self.opens_line(one) else 0

    def opens_line(self, one: _Instruction) -> bool:
        """Python 3.9 gives code of its own, such as a last `return None`, the line before it."""
        before = self.body[self.index[one] - 1]
        is_first = one is self.body[0] or before in self.closed
        return _VERSION > (3, 9) or is_first or before.position[0] != one.position[0]

    def find_undecided(self) -> "set[_Instruction]":
        """The instructions of conditions from which the way to their bodies is still open."""
        owners, bodies = self.owners, self.outline.bodies
        waiting = [
            source
            for one, sources in self.sources.items()
            for source, _ in sources
            if owners[source] in bodies and self.begins(source, one) == bodies[owners[source]]
        ]
        undecided = set()
        while waiting:
            if (one := waiting.pop()) not in undecided:
                undecided.add(one)
                waiting += [i for i, _ in self.sources[one] if owners[i] == owners[one]]
        return undecided

    def marks(self, source: _Instruction, one: _Instruction) -> "tuple[int, ...]":
        """What is noted on the way from `source` to `one`."""
        line, before = self.begins(source, one), self.owners[source]
        reached = (line * 4 + _REACHED,) if line > 0 else ()
        if line == -before and self.index[source] < self.index[one]:
            reached = ()
        if source not in self.undecided or one in self.closed:
            return reached
        if one in self.undecided and self.owners[one] == before:
            return reached
        is_true = line == self.outline.bodies[before]
        return (before * 4 + (_WAS_TRUE if is_true else _WAS_FALSE), *reached)


class _Prober:
    """Adds probes to the body of one function, and lists the marks that must become constants."""

    def __init__(self, code: "CodeType", has_steps: bool) -> None:
        self.base, self.has_steps = len(code.co_consts), has_steps
        self.marks: dict[int, int] = {}

    def load(self, constant: int) -> "tuple[str, int]":
        return "LOAD_CONST", self.base + constant

    def before(self, one: _Instruction, *steps: "tuple[str, int]") -> "list[_Instruction]":
        emitted = _emit(one.position, *steps)
        for added in emitted:
            added.handler = one.handler
        return emitted

    def noting(self, marks: "tuple[int, ...]") -> "list[tuple[str, int]]":
        steps = []
        for mark in marks:
            value = self.load(_FIRST_MARK + self.marks.setdefault(mark, len(self.marks)))
            steps += [value, self.load(_FLAGS), value, ("STORE_SUBSCR", 0)]
            if self.has_steps:
                steps += [self.load(_STEP), value, ("CALL", 1), ("POP_TOP", 0)]
        return steps

    def with_lines(self, body: "list[_Instruction]", outline: _Outline) -> "list[_Instruction]":
        """Before an instruction go its probes, one run of them for each kind of way there."""
        flow, probed = _Flow(body, outline), []
        for one in body:
            ways: dict[tuple[int, ...], list[_Instruction]] = {}
            if one is body[0]:
                ways[(flow.owners[one] * 4 + _REACHED,) if flow.owners[one] > 0 else ()] = []
            for source, is_jump in flow.sources[one]:
                ways.setdefault(flow.marks(source, one), []).extend([source] * is_jump)
            for number, (marks, jumps) in enumerate(ways.items() if any(ways) else (), 1):
                onward = [("JUMP_FORWARD", 0)] * (number < len(ways))
                run = self.before(one, *self.noting(marks), *onward)
                if onward:
                    run[-1].target = one
                opening = (run or [one])[0]
                for jump in jumps:
                    jump.target = opening
                if _VERSION == (3, 9) and number > 1 and flow.opens_line(one):
                    opening.position = (one.position[0], True)
                probed += run
            probed.append(one)
        return probed

    def with_yields(self, body: "list[_Instruction]", flags: int) -> "list[_Instruction]":
        """Shows each yielded value to the helper, unless `yield from` would hide some."""
        yields = [at for at, one in enumerate(body) if one.op == _OP["YIELD_VALUE"]]
        if _HAS_EXCEPTION_TABLE:
            # The RESUME that follows tells a yield (1) from a `yield from` (2) and an await (3).
            kinds = {at: body[at + 1].arg & 3 for at in yields}
            delegates = 2 in kinds.values()
            # An async generator wraps its value first.
            yields = [at - bool(flags & _ASYNC_GENERATOR) for at in yields if kinds[at] == 1]
            show = [("COPY", 3), ("CALL", 2), ("POP_TOP", 0)]
        else:
            delegates = bool(flags & _GENERATOR) and any(i.op == _OP["YIELD_FROM"] for i in body)
            show = [("ROT_THREE", 0), ("ROT_THREE", 0), ("CALL", 2)]
        for at in [] if delegates else reversed(yields):
            one = body[at]
            run = self.before(one, self.load(_YIELDED), self.load(_PROBE), *show, ("POP_TOP", 0))
            # They change places, since jumps may lead to the instruction.
            run[-1].op, run[-1].arg, run[-1].caches = one.op, one.arg, one.caches
            one.op, one.arg, one.caches = run[0].op, run[0].arg, 0
            body[at + 1 : at + 1] = run[1:]
        return body
