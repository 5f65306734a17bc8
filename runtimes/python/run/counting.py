# What runs as a call begins and ends under `run`. Most calls are past their limit, and cost only a
# token in their thread's chain. A token gets a `_RunCall` once something has to be written.

# A token is a list. Its call is None while there is none, and False if there will be none.
_DEPTH, _OUTER, _FUNCTION, _VALUES, _STARTED, _CALL, _CHAIN = range(7)


class _Chain:
    __slots__ = ("top",)
    top: "list[Any]"


class _Threads(_local):
    def __init__(self) -> None:
        self.chain = _Chain()
        self.chain.top = [0, None, None, (), 0, False]


class _Token(list):  # type: ignore[type-arg]
    """Of a call that can suspend. It is in no chain, and can be referred to weakly."""


_threads = _Threads()
# The tokens of generators that have no call yet, weakly, by the hash of their frame.
_waiting: "dict[int, Callable[[], _Token | None]]" = {}


def _begin(probe: _RunProbe, values: "tuple[Any, ...]") -> "list[Any] | None":
    """Runs before the body. Here and in `_end`, the places in a token are numbers, for speed."""
    if not _recording:
        return None
    chain = _threads.chain
    outer = chain.top
    chain.top = token = [depth := outer[0] + 1, outer, probe, values, _clock(), None, chain]
    if depth < probe.quiet_from or _muted:
        _consider(token, 0)
    elif (number := next(probe.past_limit)) % COUNT_INTERVAL < 2:
        _consider(token, number)
    return token


def _end(token: "list[Any] | None", result: object) -> object:
    """Runs when the function returns, after its `finally` blocks."""
    if token is not None:
        token[6].top = token[1]
        if token[5]:
            _finish(token[5], _get_frame(1), result, False)
    return result


def _begin_suspendable(probe: _RunProbe, values: "tuple[Any, ...]") -> "_Token | None":
    if not _recording:
        return None
    outer, number = _threads.chain.top, 0
    token = _Token((0, outer, probe, values, _clock(), None))
    # A coroutine has to be known at once, since a task inherits its creator.
    if outer[_DEPTH] + 1 >= probe.quiet_from and probe.is_generator and not _muted:
        number = next(probe.past_limit)
    if number % COUNT_INTERVAL < 2:
        _consider(token, number)
        token[_OUTER] = None
    else:
        token[_OUTER] = key = hash(_get_frame(1))
        _waiting[key] = ref(token)
    return token


def _end_suspendable(token: "_Token | None", result: object) -> object:
    if token is not None and _recording is not None:
        if token[_CALL]:
            _finish(token[_CALL], _get_frame(1), result, False)
        else:
            _waiting.pop(token[_OUTER], None)
    return result


def _call_in(frame: "FrameType") -> "Any":
    return _open.get(frame) or _open.get(hash(frame))


def _open_call(token: "list[Any]", frame: "FrameType") -> _RunCall:
    """Gives a token its call. Those of its callers have theirs."""
    call, probe = _RunCall(), token[_FUNCTION]
    call.probe, call.ident, call.test, call.site, call.before = probe, b"", _test, "", {}
    call.steps = call.yields = call.holder = None
    call.borrowed = []
    if probe.can_suspend:
        _begin_suspending(call, probe, frame)
        call.values, call.holder = (), ref(token)
        call.started = token[_STARTED] if probe.is_generator else call.started
    else:
        call.key, call.values, call.started = frame, token[_VALUES], token[_STARTED]
        call.parent = _caller(frame, call.started)
    parent: Any = call.parent
    is_inner = type(parent) is _RunCall and parent.test.root is _test.root
    call.depth = token[_DEPTH] = parent.depth + 1 if is_inner else 1
    if is_inner and parent.probe is not None:
        above = frame.f_back
        while above is not None and _call_in(above) is not parent:
            above = above.f_back
        if above is not None and parent.probe.row.statements:
            call.site = f',"cl":{parent.probe.statement(above.f_lineno)}'
            call.site += f',"cs":{parent.steps.number}' if parent.steps else ""
    token[_CALL] = _open[call.key] = call
    return call


def _adopt(token: "list[Any]", frame: "FrameType | None") -> None:
    """Opens the calls of a token and those outside it, whose frames are `frame` or above it."""
    found: list[tuple[list[Any], FrameType]] = []
    while frame is not None and (token[_CALL] is None or (_waiting and frame not in _open)):
        if token[_CALL] is None and _probe_of(frame.f_code) is token[_FUNCTION]:
            found.append((token, frame))
            token = token[_OUTER]
        elif (weakly := _waiting.pop(hash(frame), None)) and (generator := weakly()):
            found.append((generator, frame))
        frame = frame.f_back
    for token, frame in reversed(found):
        _open_call(token, frame)


def _is_within_limit(call: _RunCall, probe: _RunProbe) -> bool:
    """Spends one call of the test's allowance, if one is left at this depth."""
    test = call.test
    allowances = test.allowances[:1] if probe.has_steps or probe.watches else test.allowances
    at = len(allowances) - 1
    while allowances[at][0] > call.depth:
        at -= 1
    depth, written, limit = allowances[at]
    is_within = written.get(probe, 0) < limit
    if is_within:
        written[probe] = written.get(probe, 0) + 1
        probe.considered += 1
    probe.flags[_CALLED] = _CALLED
    # Greenlets share a thread's chain, and after the final counts each call must bring another.
    if "greenlet" not in _modules and not _has_exited and test is _test:
        for depth, written, limit in reversed(allowances):
            if written.get(probe, 0) < limit:
                break
            probe.quiet_from = depth
    return is_within


def _consider(token: "list[Any]", number: int) -> None:
    """Writes the entry of a call within its limit. `number` is its place among those past it."""
    token[_CALL], probe = False, token[_FUNCTION]
    if _muted and get_ident() in _muted:
        _marks_before_muting.setdefault(probe, set(probe.flags))
        return
    try:
        frame = _get_frame(2)
        _adopt(token[_OUTER], frame.f_back)
        call = _open_call(token, frame)
        if number or not _is_within_limit(call, probe):
            number = number or next(probe.past_limit)
            if number % COUNT_INTERVAL < 2 or _has_exited:
                _mark_progress(call, probe, number)
            return
        parent = _written_parent(call.parent)
        _write_entry(call, probe, (), parent, _entry_keys(call, probe, frame))
        if call.ident and probe.has_steps and not call.test.is_aside:
            call.steps = _Steps(call, probe, frame)
        if probe.has_state and probe.can_suspend and not probe.is_coroutine:
            call.yields, probe.generators = (0, []), probe.generators + 1
        if probe.minds_lifetimes:
            _let_arguments_go(token, call, bool(probe.receiver))
        call.started = _clock()
    except BaseException as error:
        if issubclass(type(error), Exception) and _is_own(error):
            return
        # A signal's exception is the function's own, and its handler is not in place yet.
        if not probe.can_suspend:
            _threads.chain.top = token[_OUTER]
        if token[_CALL]:
            _finish(token[_CALL], frame, error, True)
        raise


def _let_arguments_go(token: "list[Any]", call: _RunCall, kept: int) -> None:
    """The function could tell that they are held. Changes in them then go unrecorded."""
    token[_VALUES] = token[_VALUES][:kept]
    call.values, call.before = (
        call.values[:kept],
        {0: call.before[0]} if kept and 0 in call.before else {},
    )
    while call.borrowed:
        _watch(call.borrowed.pop())


def _finish(call: _RunCall, frame: "FrameType", outcome: "Any", has_raised: bool) -> None:
    probe: Any = call.probe
    try:
        if probe is not None and call.ident:
            _write_close_exit(call, probe, frame, outcome, has_raised)
    except BaseException as failure:
        if call.probe is not None:
            text = _name_of(type(outcome)) if has_raised else NOT_CAPTURED_MARKER
            form = probe.raised if has_raised else probe.returned
            _write_exit(call, form, _json(_cut(text)), _clock())
        if not (issubclass(type(failure), Exception) and _is_own(failure)):
            raise
    finally:
        _open.pop(call.key, None)
        while call.borrowed:
            _watch(call.borrowed.pop())
        if probe is not None and probe.can_suspend:
            probe.generators -= call.yields is not None
            _end_suspending(call)
        call.probe = call.key = call.parent = call.steps = None
        call.values = ()


def _raised(error: BaseException) -> None:
    """Runs when an exception leaves the function."""
    if _recording is None:
        return
    try:
        frame = _get_frame(1)
        call, probe = _call_in(frame), frame.f_code.co_consts[-1]
        is_closed = probe.can_suspend and type(error) is GeneratorExit
        if hash(frame) in _waiting and not (is_closed or _test.is_aside):
            _adopt(_threads.chain.top, frame)
            call = _call_in(frame)
        _waiting.pop(hash(frame), None)
        token = None if probe.can_suspend else _threads.chain.top
        while token and (token[_CALL] is not call if call else token[_FUNCTION] is not probe):
            token = token[_OUTER]
        if token and (call or not token[_CALL]):
            _threads.chain.top = token[_OUTER]
            if token[_CALL] is None and not _test.is_aside:
                _adopt(token, frame)
                call = token[_CALL]
        if call:
            try:
                if not (call.ident or is_closed or call.test.is_aside):
                    _written_parent(call)
            finally:
                _finish(call, frame, error, True)
    except RecursionError:
        return


def _write_stacks(_signal: int, frame: "FrameType | None") -> None:
    """A signal handler that tells where the program stands, before the tool kills it."""
    if frame is None or not _recording:
        return
    _adopt(_threads.chain.top, frame)
    _written_parent(_call_in(frame) or _caller(frame, _clock()))
    for top in {**sys._current_frames(), get_ident(): frame}.values():
        above: FrameType | None = top
        while above is not None:
            call = _call_in(above)
            if type(call) is _RunCall and call.ident and type(call.probe) is _RunProbe:
                if call.steps:
                    call.steps.write_held()
                line = call.probe.statement(above.f_lineno)
                _announce(f'{{"p":"at","id":"{call.ident.decode()}","l":{line}}}\n')
            above = above.f_back
    _write_counts()
    _write_ran()
