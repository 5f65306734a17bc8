# pytest and unittest. A run of tests inside a test, or in a process that a test started, is part of
# that test.


def _pytest_hook(**options: bool) -> "Callable[[Any], Any]":
    """As `pytest.hookimpl`, which is not imported yet."""

    def marked(method: "Any") -> "Any":
        method.pytest_impl = dict(options)
        return method

    return marked


def _fail_doctest(test: _Test, error: "Any", description: "Any") -> None:
    failures = getattr(error, "failures", [error])
    for failure, (place, lines) in zip(failures, description.reprlocation_lines):
        example = max([at for at, text in enumerate(lines) if ">>> " in text[:12]] or [0])
        cause = getattr(failure, "exc_info", (None, failure))[1]
        _fail(test, cause, "\n".join(lines[example:]), place.lineno)


class _PytestPlugin:
    """Hears of tests in the process that runs them, which under xdist is a worker."""

    __name__ = "ouroboros"
    test: "_Test | None" = None

    @_pytest_hook(trylast=True)
    def pytest_collection_modifyitems(self, config: "Any", items: "list[Any]") -> None:
        if _IS_FOCUS_ONLY:
            config.hook.pytest_deselected(items=[i for i in items if not _is_focused(i.nodeid)])
            items[:] = [item for item in items if _is_focused(item.nodeid)]

    def pytest_exception_interact(self, node: "Any", call: "Any") -> None:
        # Every worker collects every module.
        if call.when == "collect" and os.environ.get("PYTEST_XDIST_WORKER", "gw0") == "gw0":
            error = call.excinfo.value
            if _name_of(type(error)) == "CollectError":
                error = error.__cause__ or error.__context__ or error
            path = getattr(node, "path", None) or node.fspath
            _fail_outside_tests(node.nodeid or node.name, str(path), error)

    @_pytest_hook(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: "Any") -> "Iterator[None]":
        path, line = getattr(item, "path", None) or item.fspath, item.location[1]
        self.test = test = _begin_test(item.nodeid, str(path), line if line is None else line + 1)
        outcome: Any = yield
        self.test = None
        # One that was interrupted stays unfinished.
        if outcome.excinfo is None:
            _end_test(test)
        else:
            _switch_to(_outside)

    @_pytest_hook(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: "Any") -> "Iterator[None]":
        outcome: Any = yield
        if outcome.excinfo is not None or self.test is None:
            return
        report, test = outcome.get_result(), _test if _test.ident else self.test
        error, description = call.excinfo and call.excinfo.value, report.longrepr
        if report.skipped and test.outcome == "passed":
            test.outcome = "skipped"
        elif report.failed and hasattr(description, "reprlocation_lines"):
            _fail_doctest(test, error, description)
        elif report.failed:
            crash = getattr(description, "reprcrash", None)
            _fail(test, error, crash.message if crash else str(description))

    @_pytest_hook(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: "Any") -> "Iterator[None]":
        """A fixture that tests share is set up and torn down outside of them all."""
        is_shared, before = fixturedef.scope != "function", _test
        if is_shared:
            fixturedef.addfinalizer(lambda: _switch_to(self.test or _outside))
            _switch_to(_outside)
        yield
        if is_shared:
            fixturedef.addfinalizer(lambda: _switch_to(_outside))
            _switch_to(before)


def _join_pytest(config: "Any") -> None:
    if not _test.ident and not config.pluginmanager.has_plugin(_PytestPlugin.__name__):
        config.pluginmanager.register(_PytestPlugin())


def _conftest_failed(path: object) -> None:
    error = sys.exc_info()[1]
    if error is not None and not _test.ident:
        _fail_outside_tests(_project.label_of(str(path)) or str(path), str(path), error)


_TEST_CASE = "unittest.case.TestCase"
# The unittest case that is running, as its address, and its test.
_case: "tuple[int, _Test] | None" = None


def _start_case(case: "Any") -> None:
    global _case
    if _test.ident:
        return
    method = _inherited(type(case), getattr(case, "_testMethodName", ""))
    while type(method) is _PlainFunction and "__wrapped__" in vars(method):
        method = vars(method)["__wrapped__"]
    code = method.__code__ if type(method) is _PlainFunction else None
    path, line = (code.co_filename, code.co_firstlineno) if code else ("", None)
    _case = _address(case), _begin_test(_case_name(case), path, line)


def _case_name(case: "Any") -> str:
    """A module that does not load is a case of unittest's own, with the module's name in it."""
    return str(case.id()).removeprefix("unittest.loader._FailedTest.")


def _test_of(case: object) -> "_Test | None":
    return _case[1] if _case and _case[0] == _address(case) else None


def _stop_case(case: object) -> None:
    global _case
    if test := _test_of(case):
        _case = None
        if isinstance(sys.exc_info()[1], KeyboardInterrupt):
            _switch_to(_outside)
        else:
            _end_test(test)


def _case_failed(case: "Any", details: "tuple[Any, ...]") -> None:
    if test := _test_of(case):
        _fail(test, details[1])
    elif not _test.ident:
        # Such as `setUpClass (test_cart.Totals)`.
        stack = _stack_of(details[1])
        path = os.path.join(_project.copy, stack[-1][0]) if stack else ""
        _fail_outside_tests(case.id(), path, details[1])


def _case_skipped(case: object) -> None:
    if test := _test_of(case):
        test.outcome = "skipped"


def _case_passed_unexpectedly(case: object) -> None:
    if test := _test_of(case):
        _fail(test, None, "unexpected success")


class _Subtest:
    """Stands round what `TestCase.subTest` gives."""

    def __init__(self, case: "Any", manager: "Any") -> None:
        self.case, self.manager = case, manager

    def __enter__(self) -> object:
        result, self.test = self.manager.__enter__(), None
        subtest = getattr(self.case, "_subtest", None)
        if subtest is not None and _test.ident:
            # unittest would call each value's own `repr`.
            values = [_show_field(pair, 60, 2) for pair in subtest.params.items()]
            message = subtest._message
            parts = (
                []
                if type(message) is object
                else [f"[{message if type(message) is str else _value(message)}]"]
            )
            parts += [f"({', '.join(values)})"] * bool(values)
            name = f"{_test.root.name} {' '.join(parts) or '(<subtest>)'}"
            self.test = _begin_test(name, "", _get_frame(1).f_lineno, _test)
        return result

    def __exit__(self, *details: "Any") -> object:
        test, error = self.test, details[1]
        if test and error is not None:
            is_expected = getattr(self.case._outcome, "expecting_failure", False)
            if is_expected or _is_skip(error):
                test.outcome = "skipped"
            elif _name_of(type(error)) != "_ShouldStop":
                _fail(test, error)
        try:
            return self.manager.__exit__(*details)
        finally:
            if test:
                _end_test(test)


def _notice_subtests(case: object) -> None:
    base: Any = next((b for b in _bases_of(type(case)) if _known_as(b) == _TEST_CASE), None)
    plain: Any = getattr(base, "subTest", None)
    if getattr(plain, "__globals__", globals()) is not globals():

        def noticed(self: object, /, *arguments: object, **keywords: object) -> _Subtest:
            return _Subtest(self, plain(self, *arguments, **keywords))

        base.subTest = _modules["functools"].wraps(plain)(noticed)


def _keep_focused(suite: "Any") -> bool:
    """Takes the other cases out of a suite."""
    if not _IS_FOCUS_ONLY or _test.ident:
        return True
    if type(getattr(suite, "_tests", None)) is not list:
        return not hasattr(suite, "id") or _is_focused(_case_name(suite))
    suite._tests[:] = filter(_keep_focused, suite._tests)
    return True
