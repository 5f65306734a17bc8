# Tests: their records, their limits, and which lines each one ran.

_UNLIMITED = 1 << 29
_FAILURES_A_TEST = 20
_LINES_A_ROW = 150
_MOST_SPELLED = 20_000
_NAME_BYTES = 3000
# Tells a child process which test started it: the id, then the name.
_TEST_VARIABLE = "OUROBOROS_PYTHON_TEST"
_set_for_children, _unset_for_children = partial(os.putenv), partial(os.unsetenv)


def _focused_names() -> "set[str] | None":
    try:
        return set(_read(os.environ[FOCUS_VARIABLE]).decode("utf-8", "replace").split("\n")) - {""}
    except (KeyError, OSError):
        return None


_FOCUS = _focused_names()
_IS_FOCUS_ONLY = _FOCUS is not None and os.environ.get(FOCUS_ONLY_VARIABLE) == "1"
_SHALLOW_LIMIT = _MAX_CALLS or _UNLIMITED
_DEEP_LIMIT = min(_limit(TEST_CALLS_VARIABLE, 0) or _UNLIMITED, _SHALLOW_LIMIT)
_written_shared: "dict[_Probe, int]" = {}
_failed_outside: "set[str]" = set()
_all_flags: "list[_Flags]" = []
# Most tests take the same ways through a function.
_spelled_marks: "dict[tuple[int, ...], list[str]]" = {}
_marks_before_muting: "dict[_RunProbe, set[int]]" = {}


def _forget_muted_marks() -> None:
    """What ran only because the helper asked for a message or a watch is no part of a test."""
    while _marks_before_muting:
        probe, before = _marks_before_muting.popitem()
        for mark in probe.flags.keys() - before:
            probe.flags.pop(mark, None)


def _is_focused(name: str) -> bool:
    """Whether the focus names a test, or one of its subtests."""
    name = name.replace("\r", " ").replace("\n", " ")
    return name in (_FOCUS or ()) or any(
        each.startswith((f"{name} (", f"{name} ["))
        or (each[-1] == CUT_MARKER and name.startswith(each[:-1]))
        for each in _FOCUS or ()
    )


class _Test:
    """A test or, without an id, all that runs outside of tests."""

    def __init__(
        self, ident: str, name: str, parent: "_Test | None" = None, number: int = 0
    ) -> None:
        self.ident, self.name, self.parent, self.file = ident, name, parent, ""
        self.key = f',"te":"{ident}"' if ident else ""
        self.root: _Test = parent.root if parent else self
        self.outcome, self.failures, self.last_failure = "passed", 0, 0
        self.is_aside = bool(ident) and _FOCUS is not None and not _is_focused(name)
        if parent and parent.name in (_FOCUS or ()):
            self.is_aside = False
        # From which depth on, where its written calls are counted, and how many there may be.
        own: dict[_Probe, int] = {}
        self.allowances = [(0, own, _SHALLOW_LIMIT)]
        if self.is_aside:
            self.allowances = [(0, _written_shared, _DEEP_LIMIT)]
        elif ident and _FOCUS is None and number <= SUITE_CALLS:
            self.allowances.append((SHALLOW_DEPTH + 1, own, _DEEP_LIMIT))
        elif ident and _FOCUS is None and _DEEP_LIMIT < _SHALLOW_LIMIT:
            self.allowances.append((SHALLOW_DEPTH, own, _DEEP_LIMIT))
            self.allowances.append((SHALLOW_DEPTH + 1, _written_shared, _DEEP_LIMIT))


_outside = _Test("", "")
_test = _Test(*os.environ.pop(_TEST_VARIABLE, " ").split(" ", 1))  # type: ignore[arg-type]


def _spell_marks(marks: "tuple[int, ...]") -> "list[str]":
    """The ends of a function's rows in `ran`: the lines reached, found true and found false."""
    ordered, endings = sorted(marks), []
    for start in range(0, len(ordered), _LINES_A_ROW):
        some = ordered[start : start + _LINES_A_ROW]
        lines = [[mark >> 2 for mark in some if mark & 3 == kind] for kind in (1, 2, 3)]
        endings.append(str(lines)[1:].replace(" ", ""))
    if len(_spelled_marks) < _MOST_SPELLED:
        _spelled_marks[marks] = endings
    return endings


def _write_ran() -> None:
    """Tells what ran since the last time, and lets each function be considered afresh."""
    rows: list[str] = []
    room = _MAX_RECORD - 100
    for flags in list(filter(None, _all_flags)):
        probe, marks = flags.probe, tuple(flags)
        # Clearing them would lose a mark that another thread has just made.
        list(map(flags.pop, marks, marks))
        probe.quiet_from = _UNLIMITED
        total = probe.considered + _counted(probe)
        calls, probe.reported = total - probe.reported, total
        if not probe.is_announced:
            probe.announce()
        for ending in _spelled_marks.get(marks) or _spell_marks(marks):
            row, calls = f'["{probe.row.reference}",{calls},{ending}', 0
            if rows and len(row) >= room:
                _write_rows(rows)
                rows, room = [], _MAX_RECORD - 100
            rows.append(row)
            room -= len(row) + 1
    if rows:
        _write_rows(rows)


def _write_rows(rows: "list[str]") -> None:
    _announce(f'{{"p":"ran"{_test.key},"fns":[{",".join(rows)}]}}\n')


def _switch_to(test: _Test) -> None:
    global _test
    _adopt(_threads.chain.top, _get_frame())
    _write_ran()
    _test = test
    # The program's own `os.environ` does not show this.
    if test.ident:
        _set_for_children(_TEST_VARIABLE, _test_for_children())
    else:
        _unset_for_children(_TEST_VARIABLE)


def _test_for_children() -> str:
    name = _test.name[:_NAME_BYTES].encode("utf-8", "replace").replace(b"\0", b"")
    return f"{_test.ident} {os.fsdecode(name)}"


def _place_keys(file: str, line: "int | None") -> str:
    return f',"file":{_json(file, 500).decode()}' * bool(file) + f',"line":{line}' * bool(line)


def _begin_test(name: str, path: str, line: "int | None", parent: "_Test | None" = None) -> _Test:
    quoted, number = _json(name, _NAME_BYTES).decode(), next(_serials)
    test = _Test((_ident_format % number).decode(), name, parent, number)
    test.file = parent.file if parent else _project.label_of(path)
    _switch_to(test)
    inside = f',"pa":"{parent.ident}"' if parent else ""
    place = _place_keys(test.file, line)
    _announce(f'{{"p":"test","id":"{test.ident}","name":{quoted}{inside}{place}}}\n')
    return test


def _end_test(test: _Test) -> None:
    _switch_to(test.parent or _outside)
    if test.parent and test.outcome == "failed":
        test.parent.outcome = "failed"
    _announce(f'{{"p":"end"{test.key},"outcome":"{test.outcome}"}}\n')


def _stack_of(error: "BaseException | None") -> "list[tuple[str, int]]":
    """The places in the project's files that an exception passed, the innermost first."""
    places, step = [], error.__traceback__ if error is not None else None
    while step is not None:
        places.append((step.tb_frame.f_code.co_filename, step.tb_lineno))
        step = step.tb_next
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
    labels = {path: _project.label_of(path) for path in dict(places)}
    return [(labels[path], line) for path, line in reversed(places) if labels[path] and line]


def _without_colours(text: str) -> str:
    first, *coloured = text.split("\x1b[")
    return first + "".join(part.lstrip("0123456789;")[1:] for part in coloured)


def _message_of(error: BaseException) -> str:
    _muted.add(get_ident())
    try:
        return f"{_name_of(type(error))}: {error}".removesuffix(": ")
    except Exception:
        return str(_name_of(type(error)))
    finally:
        _muted.discard(get_ident())
        _forget_muted_marks()


def _fail(test: _Test, error: "Any", message: str = "", line: "int | None" = None) -> None:
    """`line` is in the test's own file, for a failure whose stack does not pass there."""
    test.outcome = "failed"
    is_told = error is not None and test.last_failure == _address(error)
    if is_told or test.failures >= _FAILURES_A_TEST:
        return
    test.failures, test.last_failure = test.failures + 1, _address(error)
    stack = _stack_of(error)
    line = next((at for file, at in stack if file == test.file), line)
    frames = [f"[{_json(file, 300).decode()},{at}]" for file, at in stack[:STACK_FRAMES]]
    while len(",".join(frames).encode()) > 1200:
        frames.pop()
    rest = _place_keys(test.file, line) + f',"stack":[{",".join(frames)}]' * bool(frames)
    message = _cut(_without_colours(message or _message_of(error)), MESSAGE_CHARACTERS)
    quoted = _json(message, _MAX_RECORD - 100 - len(rest.encode())).decode()
    _announce(f'{{"p":"fail"{test.key},"message":{quoted}{rest}}}\n')


def _fail_outside_tests(name: str, path: str, error: BaseException) -> None:
    """Makes a test of a failure that belongs to none. With doctests, a module loads twice."""
    if name in _failed_outside:
        return
    _failed_outside.add(name)
    test = _begin_test(name, path, None)
    _fail(test, error)
    _end_test(test)
