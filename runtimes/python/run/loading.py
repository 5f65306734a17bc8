# However a module is loaded (as the main script, by import, by runpy, by pytest), its code raises
# the audit event `exec` just before it runs, and after any loader has cached it. At that moment the
# code of each chosen function, a constant of the module's code, is replaced.

_Code = type(_limit.__code__)
_IS_FUNCTION = 0x2

try:
    from _ctypes import Py_INCREF, _SimpleCData
except ImportError:
    _Reference: "Any" = None
else:
    _Reference = type("_Reference", (_SimpleCData,), {"_type_": "O"})


def _replace_functions(
    module: "CodeType", replace: "Callable[[CodeType, CodeType], CodeType]"
) -> None:
    """`replace` gets a function's code as it was, and with the functions inside it replaced."""

    def rebuilt(code: "CodeType") -> "CodeType":
        if _probe_of(code):
            return code
        constants = tuple(rebuilt(one) if type(one) is _Code else one for one in code.co_consts)
        is_same = all(new is old for new, old in zip(constants, code.co_consts))
        return replace(code, code if is_same else code.replace(co_consts=constants))

    if _Reference is None:
        raise ImportError("this Python was built without ctypes")
    # The module's constants change in place, since an audit hook cannot hand back other code.
    items = id(module.co_consts) + tuple.__basicsize__
    for index, constant in enumerate(module.co_consts):
        if type(constant) is _Code and (code := rebuilt(constant)) is not constant:
            _Reference.from_address(items + index * tuple.__itemsize__).value = Py_INCREF(code)


def _functions_in(code: "CodeType") -> "Iterator[CodeType]":
    for constant in code.co_consts:
        if type(constant) is _Code:
            if constant.co_flags & _IS_FUNCTION:
                yield constant
            yield from _functions_in(constant)


def _is_static(code: "CodeType", line: int, source: bytes, lines: "list[bytes]") -> bool:
    """Whether a function in a class takes no receiver. The rule is that of a wrapped file."""
    decorators = [text.partition(b"#")[0].strip() for text in lines[code.co_firstlineno - 1 : line]]
    if any(text.startswith(b"@") and text.endswith(b"staticmethod") for text in decorators):
        return code.co_name != "__new__"
    if code.co_varnames[:1] in (("self",), ("cls",)):
        return False
    name = code.co_name.encode()
    uses = (b"staticmethod(%b)", b"@%b\n", b"@%b\r", b"@%b(")
    return any(use % name in source for use in uses)


def _where_body_begins(code: "CodeType") -> "tuple[int, int]":
    """Before 3.11 code has no columns, and lambdas of one line stay in the order of compiling."""
    spans = _positions(code) if _HAS_EXCEPTION_TABLE else []
    return min([(line, column) for line, _, column, end in spans if line and end] or [(0, 0)])


def _rows_by_code(module: "CodeType", rows: "list[_Row]") -> "dict[int, _Row]":
    """The row of each function, by the address of its code."""
    named: dict[str, list[CodeType]] = {}
    for code in _functions_in(module):
        named.setdefault(code.co_name, []).append(code)
    chosen: dict[int, _Row] = {}
    lambdas: dict[int, list[_Row]] = {}
    for row in rows:
        if row.is_lambda:
            lambdas.setdefault(row.line, []).append(row)
            continue
        # Code starts at its first decorator, so it is the last of that name at or above the `def`.
        namesakes = named.get(row.name.rpartition(".")[2], ())
        first = max(
            [one.co_firstlineno for one in namesakes if one.co_firstlineno <= row.line] or [0]
        )
        for code in namesakes:
            if code.co_firstlineno == first:
                chosen.setdefault(_address(code), row)
    for line, alike in lambdas.items():
        codes = [code for code in named.get("<lambda>", ()) if code.co_firstlineno == line]
        if len(codes) == len(alike):
            chosen.update(zip(map(_address, sorted(codes, key=_where_body_begins)), alike))
        elif codes:
            for row in alike:
                _report_gap(row.file, row.name, line, "it cannot be told from others on its line")
    return chosen


class _Module:
    """Rewrites the functions of one file. What that gives is kept for the next run."""

    def __init__(self, code: "CodeType", file: str) -> None:
        self.rows = _rows_by_code(code, _project.rows(file))
        self.source = _read(code.co_filename)
        self.lines = self.source.splitlines()
        name = f"{file.replace('/', '%')[-200:]}.{sys.implementation.cache_tag}"
        self.path, self.is_changed = os.path.join(_project.cache, name), False
        try:
            stamp, self.known = marshal.loads(_read(self.path))
        except (OSError, EOFError, ValueError, TypeError):
            stamp = None
        if stamp != (_project.stamp, self.source):
            self.known = {}

    def save(self) -> None:
        try:
            with _open_stream(f"{self.path}.{_tag}", "wb") as stream:
                stream.write(marshal.dumps(((_project.stamp, self.source), self.known)))
            _rename(f"{self.path}.{_tag}", self.path)
        except OSError:
            pass  # The next run rewrites it again.

    def rewrite(self, code: "CodeType", row: _Row) -> "tuple[Any, ...]":
        """The new fields of a function's code, the marks that it loads, and its parameters."""
        is_static = row.is_lambda or (
            "." in row.name and _is_static(code, row.line, self.source, self.lines)
        )
        parameters, prober = (
            _parameters(code, row.name, is_static),
            _Prober(code, "l" in row.detail),
        )
        if "s" not in row.detail:
            parameters[0] = []

        def probed(body: "list[_Instruction]") -> "list[_Instruction]":
            if "s" in row.detail and code.co_flags & (_GENERATOR | _ASYNC_GENERATOR):
                body = prober.with_yields(body, code.co_flags)
            return prober.with_lines(body, _Outline(row.statements, row.last, self.lines))

        read = [name.lstrip("*") for names in parameters for name in names] * ("v" in row.detail)
        return _rewrite(code, read, probed), tuple(prober.marks), parameters

    def recording_code(self, original: "CodeType", code: "CodeType") -> "CodeType":
        row = self.rows.get(_address(original))
        if row is None:
            return code
        # Another tool may have compiled the same source in its own way.
        lines = code.co_linetable if _VERSION >= (3, 10) else code.co_lnotab
        key = (row.text, code.co_code, lines, len(code.co_consts), code.co_varnames)
        try:
            if key not in self.known:
                self.known[key], self.is_changed = self.rewrite(code, row), True
        except Exception as error:
            if not _is_own(error):
                raise
            _report_gap(row.file, row.name, row.line, str(error))
            return code
        fields, marks, parameters = self.known[key]
        probe = _RunProbe(row, parameters, original)
        if probe.uses_locals:
            # `vars(self)` does not count, nor the `locals()` in pytest's rewritten assertions.
            text = b"".join(self.lines[row.line - 1 : row.last])
            probe.uses_locals = any(use in text for use in (b"locals", b"vars()", b"exec", b"eval"))
        ends = (_begin_suspendable, _end_suspendable) if probe.can_suspend else (_begin, _end)
        added = (*ends, _raised, probe, probe.flags, _step, _yielded, *marks, probe)
        return code.replace(co_consts=code.co_consts + added, **fields)


def _trace_module(code: "CodeType") -> None:
    path = code.co_filename
    if path.rpartition(os.sep)[2] not in _project.namesakes and not _is_link(path):
        return
    file = ""
    try:
        file = _project.label_of(path)
        if file in _project.tables:
            module = _Module(code, file)
            _replace_functions(code, module.recording_code)
            if module.is_changed:
                module.save()
    except (ImportError, OSError) as error:
        if file:
            _project.report_gaps(file, str(error))


def _on_event(event: str, arguments: "tuple[Any, ...]") -> None:
    if event == "exec" and type(arguments[0]) is _Code and _recording:
        _hook_library(arguments[0])
        _trace_module(arguments[0])


def start(support: str, cache: str) -> None:
    """Traces the functions that the plan in `support` lists, and keeps their code in `cache`."""
    global _project
    _project = _Project(support, cache)
    if _project.copy != _project.project:
        finder = _CopyFinder(_project.project, _project.copy)
        sys.path[:] = map(finder.in_copy, sys.path)
        sys.meta_path.insert(0, finder)
    sys.addaudithook(_on_event)
    atexit.register(_write_ran)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=lambda: _adopt(_threads.chain.top, _get_frame()))
    # The tool sends this just before it kills a command, so that a hang past the call limit shows.
    if hasattr(_signal, "SIGURG") and _signal.getsignal(_signal.SIGURG) == _signal.SIG_DFL:
        _signal.signal(_signal.SIGURG, _write_stacks)
