# The trace file.

_MAX_RECORD = RECORD_BYTES - 2
_BAD_DESCRIPTOR, _TOO_MANY_FILES = 9, 24
_OPEN_FLAGS = os.O_WRONLY | os.O_APPEND | os.O_CREAT
_OPEN_FLAGS |= getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)

# False once the trace is full or cannot be opened; None once Python is clearing this module.
_recording = True
_descriptor = -1
_unchecked_bytes = 0
_tag = ""
_gaps: "set[tuple[str, str, int]]" = set()

if os.name == "posix":
    from fcntl import F_DUPFD_CLOEXEC, fcntl

    _duplicate = partial(fcntl)


def _open_trace() -> int:
    opened: int = _open_file(_PATH, _OPEN_FLAGS, 0o666)
    # A program that closes every descriptor soon reuses the low numbers for files of its own.
    for lowest in (700, 200) if _system.__name__ == "posix" else ():
        try:
            moved = _duplicate(opened, F_DUPFD_CLOEXEC, lowest)
        except OSError:
            continue
        _close(opened)
        return moved
    return opened


def _check_trace() -> None:
    """Opens the trace if need be, and stops the recording if it is full."""
    global _descriptor, _recording, _unchecked_bytes
    try:
        if _descriptor < 0:
            _descriptor = _open_trace()
        _unchecked_bytes = SIZE_CHECK_BYTES
        if _recording and 0 < _MAX_BYTES <= _fstat(_descriptor).st_size:
            _recording = False
            _append(f'{{"p":"limit","pr":"{_tag}","bytes":{_MAX_BYTES}}}\n'.encode())
    except OSError as error:
        if error.errno is None:
            raise
        if error.errno == _BAD_DESCRIPTOR:
            _descriptor = -1
        elif error.errno != _TOO_MANY_FILES:
            _recording = False


def _append(record: bytes) -> bool:
    """Writes one record, and says whether it is in the file."""
    global _unchecked_bytes
    try:
        _unchecked_bytes -= _write(_descriptor, record)
    except OSError as error:
        return _retry(record, error)
    return True


def _retry(record: bytes, error: OSError) -> bool:
    """Appends a record after all, if writing failed because the program closed the trace."""
    global _descriptor
    if error.errno is None:
        raise error
    if error.errno != _BAD_DESCRIPTOR:
        return False
    _descriptor = -1
    _check_trace()
    return _descriptor >= 0 and _append(record)


def _announce(record: str) -> bool:
    """Writes a record that is not a call's, unless the trace is full."""
    if _unchecked_bytes <= 0:
        _check_trace()
    return _recording and _append(record.encode("utf-8", "replace"))


def _json(text: str, room: int = _MAX_RECORD) -> bytes:
    """A JSON string, cut to at most `room` bytes."""
    while len(quoted := _quote(text).encode("utf-8", "replace")) > room and len(text) > 1:
        text = _cut(text, min(len(text) * 7 // 8, room))
    return quoted


def _report_gap(file: str, name: str, line: int, reason: str) -> None:
    """Says in the trace that a function runs unrecorded."""
    if (file, name, line) not in _gaps:
        _gaps.add((file, name, line))
        _announce(
            f'{{"p":"gap","fn":{_quote(_cut(name))},"file":{_quote(_cut(file, 400))},'
            f'"line":{line},"why":{_quote(_cut(reason))}}}\n'
        )
