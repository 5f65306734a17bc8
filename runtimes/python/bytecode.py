# Takes code apart into instructions, and puts it together again.
# The numbers are those of each version's `opcode` module; 0 stands for an instruction it lacks.

# fmt: off
_OPCODE_TABLE = {
    #                               3.9  3.10 3.11 3.12 3.13 3.14 3.15
    "BUILD_TUPLE":                (102, 102, 102, 102,  52,  51,  49),
    "CALL":                       (  0,   0, 171, 171,  53,  52,  50),
    "CALL_FUNCTION":              (131, 131,   0,   0,   0,   0,   0),
    "COPY":                       (  0,   0, 120, 120,  61,  59,  57),
    "DUP_TOP_TWO":                (  5,   5,   0,   0,   0,   0,   0),
    "END_ASYNC_FOR":              ( 54,  54,  54,  54,  10,  68,  66),
    "EXTENDED_ARG":               (144, 144, 144, 144,  71,  69,  67),
    "FOR_ITER":                   ( 93,  93,  93,  93,  72,  70,  68),
    "GEN_START":                  (  0, 129,   0,   0,   0,   0,   0),
    "JUMP_ABSOLUTE":              (113, 113,   0,   0,   0,   0,   0),
    "JUMP_BACKWARD":              (  0,   0, 140, 140,  77,  75,  74),
    "JUMP_BACKWARD_NO_INTERRUPT": (  0,   0, 134, 134,  78,  76,  75),
    "JUMP_FORWARD":               (110, 110, 110, 110,  79,  77,  76),
    "LOAD_CONST":                 (100, 100, 100, 100,  83,  82,  81),
    "LOAD_DEREF":                 (136, 136, 137, 137,  84,  83,  82),
    "LOAD_FAST":                  (124, 124, 124, 124,  85,  84,  83),
    "POP_BLOCK":                  ( 87,  87,   0,   0,   0,   0,   0),
    "POP_EXCEPT":                 ( 89,  89,  89,  89,  31,  29,  27),
    "POP_TOP":                    (  1,   1,   1,   1,  32,  31,  29),
    "PRECALL":                    (  0,   0, 166,   0,   0,   0,   0),
    "RAISE_VARARGS":              (130, 130, 130, 130, 101, 104, 103),
    "RERAISE":                    ( 48, 119, 119, 119, 102, 105, 104),
    "RESUME":                     (  0,   0, 151, 151, 149, 128, 128),
    "RETURN_CONST":               (  0,   0,   0, 121, 103,   0,   0),
    "RETURN_VALUE":               ( 83,  83,  83,  83,  36,  35,  33),
    "ROT_THREE":                  (  3,   3,   0,   0,   0,   0,   0),
    "ROT_TWO":                    (  2,   2,   0,   0,   0,   0,   0),
    "SETUP_ASYNC_WITH":           (154, 154,   0,   0,   0,   0,   0),
    "SETUP_FINALLY":              (122, 122,   0,   0,   0,   0,   0),
    "SETUP_WITH":                 (143, 143,   0,   0,   0,   0,   0),
    "STORE_FAST":                 (125, 125, 125, 125, 110, 112, 111),
    "STORE_SUBSCR":               ( 60,  60,  60,  60,  39,  38,  36),
    "YIELD_FROM":                 ( 72,  72,   0,   0,   0,   0,   0),
    "YIELD_VALUE":                ( 86,  86,  86, 150, 118, 120, 119),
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
    for (start, *opens_anew), units in spans:
        # A jump reports a line only where it begins, so a step away and back begins it again.
        for goal in (start + 1, start) if opens_anew == [True] else (start,):
            while goal is not None and goal != line:
                step = max(-128, min(goal - line, 127)) if distance <= 255 else 0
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


def _assemble(code: "Any", instructions: "list[_Instruction]") -> "dict[str, Any]":
    """The fields that `code.replace` needs in order to give these instructions."""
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
    fields: dict[str, Any] = {"co_code": bytes(raw)}
    if _HAS_EXCEPTION_TABLE:
        fields["co_linetable"] = _location_table(spans, code.co_firstlineno)
        fields["co_exceptiontable"] = _exception_table(instructions, len(raw) // 2)
    elif _VERSION == (3, 10):
        fields["co_linetable"] = _line_table(spans, code.co_firstlineno)
    else:
        fields["co_lnotab"] = _lnotab(spans, code.co_firstlineno)
    return fields


def _emit(position: "_Position", *steps: "tuple[str, int]") -> "list[_Instruction]":
    """Instructions by name. `CALL n` calls what lies under n values, in any version."""
    emitted = []
    for name, arg in steps:
        if name != "CALL":
            caches = int(name == "STORE_SUBSCR" and _HAS_EXCEPTION_TABLE)
            emitted.append(_Instruction(_OP[name], arg, position, caches))
        elif not _HAS_EXCEPTION_TABLE:
            emitted.append(_Instruction(_OP["CALL_FUNCTION"], arg, position))
        else:
            # Called like a method, the first value being its receiver, it needs no NULL pushed.
            if _OP["PRECALL"]:
                emitted.append(_Instruction(_OP["PRECALL"], arg - 1, position, 1))
            emitted.append(_Instruction(_OP["CALL"], arg - 1, position, 4 if _OP["PRECALL"] else 3))
    return emitted
