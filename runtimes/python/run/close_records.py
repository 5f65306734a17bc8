# The records of a call under `run`, with its state, its test and its lines.

_DROPPED_FIRST = ("", "lv", "ch", "y", "cf", "s", "w", "o")
_SKIPS = {"builtins.Skipped", "_pytest.outcomes.Skipped", "unittest.case.SkipTest"}
_SKIPS |= {"_pytest.outcomes.XFailed"}
_LIFETIME_NAMES = {"weakref", "gc", "getrefcount"}
# What the keys that are never dropped take at most: `te`, `cl` and `cs`, or `xl`, `skip` and `ro`.
_SMALL_KEYS = 80


class _Flags(dict):  # type: ignore[type-arg]
    """The marks that a function has passed since the last `ran`. As a constant, it needs a hash."""

    __slots__ = ("probe",)
    __hash__, __eq__ = object.__hash__, object.__eq__  # type: ignore[assignment]
    probe: "_RunProbe"

    def __reduce__(self) -> "tuple[Any, ...]":
        return getattr, (self.probe, "flags")


class _RunProbe(_Probe):
    """A function of the plan."""

    def __init__(self, row: "_Row", parameters: "list[list[str]]", original: "CodeType") -> None:
        self.row, self.parameters, self.original = row, parameters, original
        self.flags = _Flags()
        self.flags.probe = self
        receiver, positional, keywords = (_as_written(names, row.name) for names in parameters)
        place = (row.file, row.name, row.line, row.reference)
        super().__init__(place, positional, keywords, original.co_flags, "v" not in row.detail)
        self.room -= _SMALL_KEYS
        self.receiver, self.watches = "".join(receiver), row.watches
        # The names of the values that a call is given.
        self.read = (*receiver, *positional, *keywords)
        self.has_state, self.has_steps = "s" in row.detail, "l" in row.detail
        self.is_generator = bool(original.co_flags & _GENERATOR)
        self.is_constructor = bool(receiver) and original.co_name == "__init__"
        self.all_variables = original.co_varnames + original.co_cellvars + original.co_freevars
        # pytest adds some of its own, such as `@py_assert0`.
        self.variables = [name for name in self.all_variables if name.isidentifier()]
        self.uses_locals = not {"locals", "vars", "exec", "eval"}.isdisjoint(original.co_names)
        self.minds_lifetimes = not _LIFETIME_NAMES.isdisjoint(original.co_names)
        self.statement_at: dict[int | None, int] = {}
        # How many of its calls are noting what they yield.
        self.generators = 0
        _all_flags.append(self.flags)

    def reset(self) -> None:
        self.is_announced, self.past_limit = False, count(1)
        # From this depth on, a call is only counted.
        self.quiet_from = _UNLIMITED
        # Calls within the limit, and all that `ran` records have told of.
        self.considered = self.reported = 0
        self.flags.clear()

    def __reduce__(self) -> "tuple[object, ...]":
        return _RunProbe, (self.row, self.parameters, self.original)

    def statement(self, line: "int | None") -> int:
        """The first line of the statement that a line is part of."""
        if line not in self.statement_at:
            above = [start for start in self.row.statements if start <= (line or 0)]
            self.statement_at[line] = max(above or [line or 0])
        return self.statement_at[line]

    def late_keys(self, call: "Any") -> bytes:
        return _entry_keys(call, self, None)


class _RunCall(_Call):
    """A call under `run` that is written, or may have to be."""

    __slots__ = ("before", "borrowed", "depth", "holder", "site", "steps", "test", "yields")

    test: "_Test"
    depth: int
    # The keys that tell where its caller stood.
    site: str
    # The snapshots of its mutable values at entry, by their place.
    before: "dict[int, _Snapshot | None]"
    borrowed: "list[object]"
    steps: "_Steps | None"
    yields: "tuple[int, list[str]] | None"
    # Of a call that can suspend: a weak reference to what its own frame keeps the values in.
    holder: "Any"

    def arguments(self) -> "tuple[Any, ...]":
        """The receiver and the arguments; none if they are gone."""
        token = self.holder and self.holder()
        return token[_VALUES] if token else self.values


# An argument that has a snapshot is not rendered again.
_renderers[_address(_Snapshot)] = lambda snapshot, _room, _depth: snapshot.text


def _with_keys(first: bytes, keys: "dict[str, str]", room: int) -> bytes:
    """`first`, and those of `keys` that there is room for."""
    for dropped in _DROPPED_FIRST:
        keys.pop(dropped, None)
        text = "".join([f',"{key}":{keys[key]}' for key in keys]).encode("utf-8", "replace")
        if len(first) + len(text) <= room:
            break
    return first + text


def _entry_keys(call: _RunCall, probe: _RunProbe, frame: "FrameType | None") -> bytes:
    """What follows `f` in an entry. One that is written late has no frame, and no `before`."""
    values, keys, identities = call.arguments(), {}, []
    if not values and probe.read and not probe.minimal:
        text = ", ".join([NOT_CAPTURED_MARKER] * min(len(probe.positional), ITEMS_PER_LEVEL))
        return f'"a":"{text}","k":""{call.test.key}{call.site}'.encode()
    borrowed = None if probe.can_suspend else call.borrowed
    shown = list(values)
    for at, value in enumerate(values if probe.has_state else ()):
        name, is_receiver = probe.read[at], not at and probe.receiver
        if name[0] != "*" and _is_mutable(value) and not _secret[name]:
            if number := _identity(value, borrowed):
                identities.append(f"{_quote(name)}:{number}")
            if is_receiver and probe.is_constructor:
                call.before[at] = None
            elif frame:
                call.before[at] = shown[at] = _Snapshot(value)
        if is_receiver and not probe.is_constructor and not issubclass(type(value), type):
            keys["s"] = _quote(_value(shown[0]))
    if identities:
        keys["o"] = "{" + ",".join(identities) + "}"
    if probe.watches and frame:
        keys["w"] = _watched_values(frame, probe)
    arguments = _arguments(probe, tuple(shown[bool(probe.receiver) :]))
    return _with_keys(arguments, keys, probe.room) + f"{call.test.key}{call.site}".encode()


def _is_skip(error: BaseException) -> bool:
    return not _SKIPS.isdisjoint(map(_known_as, _bases_of(type(error))))


def _began_in(error: BaseException) -> bool:
    """Whether an exception came out of no other recorded function."""
    step = error.__traceback__
    while step and (step := step.tb_next):
        if _probe_of(step.tb_frame.f_code):
            return False
    return True


def _write_close_exit(
    call: _RunCall, probe: _RunProbe, frame: "FrameType", outcome: "Any", has_raised: bool
) -> None:
    ended, keys = _clock(), {}
    if call.steps:
        call.steps.finish(frame)
    line = frame.f_lineno
    if has_raised:
        line = outcome.__traceback__ and outcome.__traceback__.tb_lineno
        if probe.can_suspend and type(outcome) is GeneratorExit:
            outcome, has_raised = None, False
    if line and probe.row.statements:
        keys["xl"] = str(probe.statement(line))
    if has_raised and _is_skip(outcome):
        keys["skip"] = "true"
    if probe.has_state:
        if not has_raised and _is_mutable(outcome) and (number := _identity(outcome)):
            keys["ro"] = str(number)
        if call.before:
            keys.update(_changes(call, probe))
        if call.yields and call.yields[0]:
            keys["y"] = _yields(*call.yields)
        if has_raised and _began_in(outcome) and (found := _locals_of(frame, probe)):
            shown = {
                name: MASKED_MARKER if _secret[name] else _value(found[name]) for name in found
            }
            keys["lv"] = _json_object(shown)
    if probe.watches:
        keys["w"] = _watched_values(frame, probe)
    text = _describe(outcome, probe) if has_raised else "" if probe.minimal else _value(outcome)
    _forget_muted_marks()
    quoted = _json(text, probe.room)
    rest = _with_keys(b"", keys, probe.room - len(quoted)).replace(b"%", b"%%")
    form = probe.raised if has_raised else probe.returned
    _write_exit(call, form[: -len(b"}\n")] + rest + b"}\n", quoted, ended)
