# The calls that are open, and what runs as each begins and ends.


class _Call:
    """One call, from `_enter` on. It rests on the value stack of the function's frame."""

    __slots__ = ("ident", "key", "outer", "parent", "probe", "started", "thread", "values")

    # None once the call is over, or if it began before a fork.
    probe: "_Probe | None"
    # Its frame or, where holding that would keep a suspended generator alive, the frame's hash.
    key: "Any"
    # Empty until the entry is written.
    ident: bytes
    started: int
    # Of a call that is only counted, in case it is written late.
    values: "tuple[Any, ...]"
    # Of a call that can suspend, since its frame does not remember where it began.
    parent: "_Call | None"
    thread: bytes
    # Of a coroutine: what `_spawner` held before.
    outer: "_Call | None"


_open: "dict[object, _Call]" = {}
# The coroutine that is running. A new task inherits it, and so knows who created it.
_spawner: "ContextVar[_Call | None]" = ContextVar("ouroboros", default=None)
# Threads that are asking an exception for its message.
_muted: "set[int]" = set()


def _begin_process() -> None:
    """Takes a tag. After a fork, the calls that are open stay the parent's to finish."""
    global _tag, _ident_format, _thread, _unchecked_bytes
    _tag = "".join("0123456789abcdefghijklmnopqrstuvwxyz"[byte % 36] for byte in _random(8))
    _ident_format = f"{_tag}-%d".encode()
    _thread, _unchecked_bytes = _Thread(), 0
    for call in _open.values():
        call.probe = None
    for probe in _probes:
        probe.reset()


def _caller(frame: "FrameType", started: int) -> "_Call | None":
    """The wrapped call that made the call in `frame`."""
    above = frame.f_back if _open else None
    is_direct, found = True, None
    while above is not None:
        found = _open.get(above) or _open.get(hash(above))
        if found is not None:
            if is_direct or type(found.key) is int:
                return found
            break
        is_direct, above = False, above.f_back
    # An event loop may lie between, and then the call that runs the loop is not the true caller.
    spawner = _spawner.get()
    if spawner is not None and (found.started if found else 0) < spawner.started <= started:
        return spawner
    return found


def _written_parent(parent: "_Call | None") -> bytes:
    """The id of a parent, after writing it and those of its ancestors that were only counted."""
    unwritten = []
    while parent is not None and not parent.ident and parent.probe is not None:
        unwritten.append((parent, parent.probe))
        suspends = parent.probe.can_suspend
        parent = parent.parent if suspends else _caller(parent.key, parent.started)
    ident = parent.ident if parent else b""
    for call, probe in reversed(unwritten):
        _write_entry(call, probe, (), ident, probe.late_keys(call), is_late=True)
        ident, call.values = call.ident, ()
    return ident


def _begin_suspending(call: _Call, probe: _Probe, frame: "FrameType") -> None:
    call.key, call.started = hash(frame), _clock()
    call.parent = _caller(frame, call.started)
    call.thread = _thread.label or _label_thread()
    if probe.is_coroutine:
        call.outer = _spawner.get()
        # A coroutine that is stepped by hand has no context of its own to be marked.
        asyncio = _modules.get("_asyncio")
        if asyncio is not None and asyncio._get_running_loop() is not None:
            _spawner.set(call)


def _end_suspending(call: _Call) -> None:
    if _spawner.get() is call:
        _spawner.set(call.outer)
    call.parent = call.outer = None


def _enter(probe: _Probe, values: "tuple[Any, ...]") -> "_Call | None":
    """Runs before the body."""
    if not _recording or (_muted and get_ident() in _muted):
        return None
    call = _Call()
    call.probe, call.ident = probe, b""
    try:
        call.key = frame = _get_frame(1)
        if probe.can_suspend:
            _begin_suspending(call, probe, frame)
        past_limit = next(probe.past_limit) if _MAX_CALLS else 0
        if past_limit > 0:
            call.values = values
            if past_limit % COUNT_INTERVAL < 2 or _has_exited:
                _mark_progress(call, probe, past_limit)
        else:
            if probe.can_suspend:
                parent = call.parent
            elif _open or _spawner.get():
                parent = _open.get(frame.f_back) or _caller(frame, _clock())
            else:
                parent = None
            ident = b"" if parent is None else parent.ident or _written_parent(parent)
            _write_entry(call, probe, values, ident)
            if not call.ident:
                call.probe = None
                return None
        call.started = _clock()
        _open[call.key] = call
        return call
    except BaseException as error:
        call.started = _clock()
        if type(error) is RecursionError and _SURVIVES_OVERFLOW and not call.ident:
            call.probe = None
            return None
        # A signal's exception is the function's own, and its handler is not in place yet.
        if call.ident:
            _write_exit(
                call, probe.raised, _json(_describe(error, probe), probe.room), call.started
            )
        call.probe = None
        raise


def _mark_progress(call: _Call, probe: _Probe, past_limit: int) -> None:
    is_round = past_limit % COUNT_INTERVAL == 0
    if is_round or past_limit == 1 or _has_exited:
        _write_count(probe, past_limit)
    if is_round and past_limit < THINNING * (past_limit & -past_limit):
        _written_parent(call.parent if probe.can_suspend else _caller(call.key, _clock()))


def _leave(call: "_Call | None", result: "Any") -> object:
    """Runs when the function returns, after its `finally` blocks."""
    if call is None or _recording is None:
        return result
    probe = call.probe
    if probe is not None:
        if call.ident:
            ended = _clock()
            if result is None or probe.minimal:
                _write_exit(call, probe.returned, probe.none, ended)
            elif type(result) is int and result.bit_length() <= _SMALL_BITS:
                _write_exit(call, probe.returned_integer, result, ended)
            else:
                try:
                    text = _value(result)
                except RecursionError:
                    if not _SURVIVES_OVERFLOW:
                        raise
                    text = NOT_CAPTURED_MARKER
                _write_exit(call, probe.returned, _json(text, probe.room), ended)
        if probe.can_suspend:
            _end_suspending(call)
    del _open[call.key]
    call.probe = call.key = call.values = None  # type: ignore[assignment]
    return result


def _describe(error: BaseException, probe: _Probe) -> str:
    name: str = _name_of(type(error))
    if probe.minimal:
        return name[:_VALUE_LIMIT]
    thread = get_ident()
    _muted.add(thread)
    try:
        message = str.__getitem__(str(error), slice(_VALUE_LIMIT))
    except Exception as failure:
        is_plain = _inherited(type(error), "__str__") is BaseException.__str__
        if is_plain and _are_scalars(_arguments_of(error)) and not _is_own(failure):
            raise
        message = NOT_CAPTURED_MARKER
    finally:
        _muted.discard(thread)
    return _cut(f"{name}: {message}" if message else name)


def _failed(error: BaseException) -> None:
    """Runs when an exception leaves the function."""
    if not _open:
        return
    try:
        ended, frame = _clock(), _get_frame(1)
        call = _open.get(frame) or _open.get(hash(frame))
    except RecursionError:
        return
    if call is None:
        return
    probe = call.probe
    try:
        if probe is None:
            return
        if probe.can_suspend and type(error) is GeneratorExit:
            if call.ident:
                _write_exit(call, probe.returned, probe.none, ended)
        elif call.ident or _written_parent(call):
            _write_exit(call, probe.raised, _json(_describe(error, probe), probe.room), ended)
    except BaseException as failure:
        if call.ident and call.probe:
            _write_exit(call, call.probe.raised, _json(_cut(_name_of(type(error)))), ended)
        if type(failure) is not RecursionError:
            raise
    finally:
        del _open[call.key]
        call.probe = call.key = call.values = None  # type: ignore[assignment]
        if probe is not None and probe.can_suspend:
            _end_suspending(call)


_begin_process()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_begin_process)
if _MAX_CALLS:
    atexit.register(_write_final_counts)
