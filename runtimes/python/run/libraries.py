# Libraries that the helper has to hear from. As one loads, a function of its gets a first
# instruction that calls ours, so it needs no configuration and gains no frame.

_OUR_PREFIX = "OUROBOROS_"
_OUR_VARIABLES = {name: os.environ[name] for name in os.environ if name.startswith(_OUR_PREFIX)}


def _is_python(word: str, environment: "Any") -> bool:
    """Whether a word of a command is Python, or a script that asks for it."""
    if os.path.basename(word).startswith(("python", "pytest")):
        return True
    folders = [""] if os.sep in word else os.get_exec_path(environment)
    for path in [os.path.join(folder, word) for folder in folders]:
        if os.path.isfile(path):
            with _open_stream(path, "rb") as stream:
                first = stream.readline(300)
            return bool(first.startswith(b"#!") and b"python" in first)
    return False


def _is_isolated(words: "list[str]") -> bool:
    """Whether Python is told to ignore PYTHONPATH, for something other than installing."""
    if not os.path.basename(words[0]).startswith("python") or "pip" in " ".join(words[1:]):
        return False
    options = ""
    for word in words[1:]:
        if not word.startswith("-") or word in ("-c", "-m"):
            break
        options += word[1:].partition("W")[0].partition("X")[0]
    return not {"I", "E", "S"}.isdisjoint(options)


def _child_environment(given: "Any", command: "Any") -> "Any":
    """The environment for a child, with what a Python needs in order to record."""
    try:
        words = [
            os.fsdecode(one) for one in (command if type(command) in (list, tuple) else [command])
        ]
        words = words[0].split() if len(words) == 1 else words
        if _is_isolated(words):
            for file in _project.tables:
                _project.report_gaps(file, "a child Python was started with -I, -E or -S")
        source = os.environ if given is None else given
        found = {os.fsdecode(name): source[name] for name in source}
        folders = [*filter(None, os.fsdecode(found.get("PYTHONPATH", "")).split(os.pathsep))]
        is_traced = _project.support in folders and _OUR_VARIABLES.keys() <= found.keys()
        if is_traced and given is None:
            return given
        parts = words[2].split() if words[1:2] == ["-c"] and "sh" in words[0][-4:] else []
        is_python = any(os.path.basename(word).startswith("python") for word in words + parts)
        if not (TRACE_VARIABLE in found or is_python or _is_python(words[0], found)):
            return given
    except (OSError, TypeError, ValueError, IndexError):
        return given
    folders = [_project.support, *(folder for folder in folders if folder != _project.support)]
    ours = {"PYTHONDONTWRITEBYTECODE": "1", **_OUR_VARIABLES, _TEST_VARIABLE: _test_for_children()}
    return {**ours, **found, "PYTHONPATH": os.pathsep.join(folders)}


def _leave_to_compiler(function: "Any") -> None:
    """Gives a function its own code back, for a library that compiles from bytecode."""
    probe = _probe_of(function.__code__) if type(function) is _PlainFunction else None
    if type(probe) is _RunProbe:
        inner = map(_probe_of, _functions_in(function.__code__))
        for row in [each.row for each in (probe, *inner) if each]:
            _report_gap(row.file, row.name, row.line, "Numba compiles it to machine code")
        function.__code__ = probe.original


def _write_last_records() -> None:
    """A process of `multiprocessing` may end without running `atexit` functions."""
    _write_ran()
    _write_counts()


# From the end of a path to functions there: their names, ours, and the parameters that ours gets.
# A parameter written `name=` is also set to the result.
_HOOKS: "dict[str, dict[str, tuple[Any, ...]]]" = {
    "/_pytest/config/__init__.py": {
        "parse": (_join_pytest, "self"),
        "__init__": (_conftest_failed, "path"),
    },
    "/unittest/result.py": {
        "startTest": (_start_case, "test"),
        "stopTest": (_stop_case, "test"),
        "addError": (_case_failed, "test", "err"),
        "addFailure": (_case_failed, "test", "err"),
        "addSkip": (_case_skipped, "test"),
        "addExpectedFailure": (_case_skipped, "test"),
        "addUnexpectedSuccess": (_case_passed_unexpectedly, "test"),
    },
    "/unittest/case.py": {"run": (_notice_subtests, "self")},
    "/unittest/runner.py": {"run": (_keep_focused, "test")},
    "/subprocess.py": {"_execute_child": (_child_environment, "env=", "args")},
    "/multiprocessing/util.py": {"_exit_function": (lambda _: _write_last_records(), "info")},
    "/typeguard/_decorators.py": {"find_target_function": (_trace_module, "new_code")},
    "/numba/core/bytecode.py": {"get_code_object": (_leave_to_compiler, "obj")},
}
_HOOKED_ENDINGS = tuple(_HOOKS)


def _with_hook(hooks: "dict[str, tuple[Any, ...]]", _: object, code: "CodeType") -> "CodeType":
    hook, *marked = hooks.get(code.co_name, (None,))
    names = [name.rstrip("=") for name in marked]
    parameters = set(code.co_varnames[: code.co_argcount])
    if hook is None or hook in code.co_consts or not parameters.issuperset(names):
        return code
    head, body, first = _head_and_body(code)
    loads = [_load(code, name) for name in names]
    is_set = marked[0].endswith("=") and loads[0][0] == "LOAD_FAST"
    ending = ("STORE_FAST", loads[0][1]) if is_set else ("POP_TOP", 0)
    head += _emit(first, ("LOAD_CONST", len(code.co_consts)), *loads, ("CALL", len(loads)), ending)
    return code.replace(
        co_consts=(*code.co_consts, hook),
        co_stacksize=code.co_stacksize + 3,
        **_assemble(code, head + body),
    )


def _hook_library(module: "CodeType") -> None:
    path = module.co_filename.replace(os.sep, "/")
    if path.endswith(_HOOKED_ENDINGS) and _IS_SUPPORTED and _Reference is not None:
        hooks = next(_HOOKS[ending] for ending in _HOOKS if path.endswith(ending))
        _replace_functions(module, partial(_with_hook, hooks))
