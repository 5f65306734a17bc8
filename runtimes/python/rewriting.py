# Gives a function a copy of its own bytecode that calls the helper first and last. So there is no
# wrapper, no extra frame and no extra variable.

_MAX_BLOCKS = 20
# RESUME_OPARG_DEPTH1_MASK in CPython's headers.
_NO_HANDLER_FLAG = 8 if _VERSION >= (3, 15) else 4
# `_leave` and the call lie under all that the body pushes, so a return only has to call them.
_KEPT_ON_STACK = 2

_labels: "dict[str, str]" = {}
_rewritten: "dict[str, tuple[CodeType, CodeType]]" = {}


def _deepest_block(instructions: "list[_Instruction]") -> int:
    """How many blocks are open at once, at most. Before 3.11, one too many is fatal."""
    opens = {_OP["SETUP_FINALLY"], _OP["SETUP_WITH"], _OP["SETUP_ASYNC_WITH"]}
    closes = {_OP["POP_BLOCK"], _OP["POP_EXCEPT"], _OP["END_ASYNC_FOR"]}
    depths: dict[_Instruction, int] = {}
    depth = deepest = 0
    for instruction in instructions:
        depth = depths.get(instruction, depth)
        depth += (instruction.op in opens) - (instruction.op in closes)
        deepest = max(deepest, depth)
        if instruction.target:
            depths.setdefault(instruction.target, depth)
    return deepest


def _load(code: "CodeType", name: str) -> "tuple[str, int]":
    if name not in code.co_cellvars:
        return "LOAD_FAST", code.co_varnames.index(name)
    return "LOAD_DEREF", (code.co_varnames if _HAS_EXCEPTION_TABLE else code.co_cellvars).index(
        name
    )


def _protect(body: "list[_Instruction]", on_error: _Instruction) -> None:
    """From 3.11 on: sends what the body does not catch to `on_error`."""
    uncaught = (on_error, 1 + 2 * _KEPT_ON_STACK)
    for instruction in body:
        handler = instruction.handler
        instruction.handler = (handler[0], handler[1] + 2 * _KEPT_ON_STACK) if handler else uncaught
        # These arguments tell close() that a generator has no handler, and need not be resumed.
        if _VERSION == (3, 12) and instruction.op == _OP["YIELD_VALUE"]:
            instruction.arg += 1
        elif _VERSION >= (3, 13) and instruction.op == _OP["RESUME"]:
            instruction.arg &= ~_NO_HANDLER_FLAG


def _head_and_body(code: "CodeType") -> "tuple[list[_Instruction], list[_Instruction], _Position]":
    """What sets up cells and generators, all the rest, and the position at which that begins."""
    if not _IS_SUPPORTED:
        raise ValueError(f"{sys.implementation.name} {sys.version.split()[0]} is not supported")
    instructions = _disassemble(code)
    openers = (_OP["RESUME"], _OP["GEN_START"])
    start = next((at + 1 for at, found in enumerate(instructions) if found.op in openers), 0)
    # On the body's first line, a prologue gives debuggers and coverage no line of its own.
    first = next((found.position for found in instructions[start:] if found.position[0]), _NOWHERE)
    return instructions[:start], instructions[start:], first


def _rewrite(
    code: "CodeType",
    names: "list[str]",
    probed: "Callable[[list[_Instruction]], list[_Instruction]]" = list,
) -> "dict[str, Any]":
    """The fields of code that acts as this would, if `call` were not a variable:

    call = enter(probe, (a, b))
    try:
        result = <the body, probed>
    except BaseException as error:
        failed(error)
        raise
    return leave(call, result)

    It needs `enter`, `leave`, `failed` and `probe` after the constants that it has.
    """
    enter, leave, failed, own = (("LOAD_CONST", len(code.co_consts) + at) for at in range(4))
    head, body, first = _head_and_body(code)
    body = probed(body)
    loads = [_load(code, name) for name in names]
    head += _emit(first, leave, enter, own, *loads, ("BUILD_TUPLE", len(loads)), ("CALL", 2))
    reraise = [("CALL", 1), ("POP_TOP", 0), ("RERAISE", 1)]
    if _HAS_EXCEPTION_TABLE:
        on_error = _emit(_NOWHERE, failed, ("COPY", 2), *reraise)
        _protect(body, on_error[0])
        ending = [("CALL", 2), ("RETURN_VALUE", 0)]
    else:
        if _deepest_block(body) >= _MAX_BLOCKS:
            raise ValueError("its blocks are nested too deeply")
        error = [("DUP_TOP_TWO", 0), ("POP_TOP", 0)]
        on_error = _emit(_NOWHERE, *error, failed, ("ROT_TWO", 0), *reraise)
        head += _emit(first, ("SETUP_FINALLY", 0))
        head[-1].target = on_error[0]
        ending = [("CALL", 2), ("POP_BLOCK", 0), ("RETURN_VALUE", 0)]

    return_value, return_constant = _OP["RETURN_VALUE"], _OP["RETURN_CONST"]
    for instruction in body:
        head.append(instruction)
        if instruction.op == return_value or instruction.op == return_constant:
            result = [("LOAD_CONST", instruction.arg)] if instruction.op == return_constant else []
            opening, *rest = _emit(instruction.position, *result, *ending)
            # Changed in place, since jumps may lead to it.
            instruction.op, instruction.arg = opening.op, opening.arg
            instruction.caches = opening.caches
            for added in (instruction, *rest):
                added.handler = (on_error[0], 1)
            head += rest
    stack = max(code.co_stacksize + _KEPT_ON_STACK + 3, len(loads) + 4, 12)
    return {**_assemble(code, head + on_error), "co_stacksize": stack}


def _as_written(names: "list[str]", function: str) -> "tuple[str, ...]":
    """Inside class Cart, Python renames a parameter `__size` to `_Cart__size`."""
    for scope in function.split(".")[:-1]:
        mangled = f"_{scope.lstrip('_')}__"
        names = [name[len(mangled) - 2 :] if name.startswith(mangled) else name for name in names]
    return tuple(names)


def _probe_of(code: "CodeType") -> "Any":
    """The probe of code that records its calls."""
    constants = code.co_consts
    return constants[-1] if constants and issubclass(type(constants[-1]), _Probe) else None


def _parameters(code: "CodeType", name: str, static: bool) -> "list[list[str]]":
    """The names of a function's receiver, its positional parameters and its keyword ones."""
    names = iter(code.co_varnames)
    positional = list(islice(names, code.co_argcount))
    keywords = list(islice(names, code.co_kwonlyargcount))
    receiver = []
    if name.rpartition(".")[0][-1:] not in ("", ">") and not static:
        receiver, positional = positional[:1], positional[1:]
    if code.co_flags & _VARARGS:
        positional.append(f"*{next(names)}")
    if code.co_flags & _VARKEYWORDS:
        keywords.append(f"**{next(names)}")
    return [receiver, positional, keywords]


def _recording_code(
    code: "CodeType", place: "tuple[str, str, int, str]", static: bool, minimal: bool
) -> "CodeType":
    """A copy of a function's code that records its calls, or else the code itself.

    `place` is the file, the qualified name, the line and the reference.
    """
    if _probe_of(code):
        return code
    _, positional, keywords = _parameters(code, place[1], static)
    try:
        read = [] if minimal else [name.lstrip("*") for name in positional + keywords]
        fields = _rewrite(code, read)
        shown = [_as_written(names, place[1]) for names in (positional, keywords)]
        probe = _Probe(place, shown[0], shown[1], code.co_flags, minimal)
        return code.replace(co_consts=(*code.co_consts, _enter, _leave, _failed, probe), **fields)
    except Exception as error:
        if not _is_own(error):
            raise
        _report_gap(*place[:3], str(error))
        return code


def _mark(
    file: str, name: str, line: int, reference: str, static: bool = False, minimal: bool = False
) -> "Callable[[_Function], _Function]":
    def swap_code(function: "Any") -> "Any":
        if _recording is None:
            return function
        if type(function) is not _PlainFunction:
            _report_gap(file, name, line, "a decorator stands below the marker")
            return function
        code = function.__code__
        # A nested function is defined over and over.
        known = _rewritten.get(reference)
        if known is None or known[0] is not code:
            # One module may have copied the marker of another, along with its other globals.
            place = (_labels.get(code.co_filename, file), name, line, reference)
            known = _rewritten[reference] = code, _recording_code(code, place, static, minimal)
        function.__code__ = known[1]
        return function

    return swap_code


def marker(file: str) -> "Callable[..., Callable[[_Function], _Function]]":
    """The decorator for the functions of one file, which has this name in the trace."""
    _labels[_get_frame(1).f_code.co_filename] = file
    return partial(_mark, file)
