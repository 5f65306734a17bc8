"""Ouroboros runtime helper for `run`: traces a project whose source text is left as it is.

However a module is loaded (as the main script, by import, by runpy, by pytest), its code raises
the audit event `exec` just before it runs, and after any loader has cached it. At that moment the
code of each chosen function, a constant of the module's code, is replaced.
"""

import _signal  # type: ignore[import-not-found]
import os
import sys

from ouroboros_runtime import recording_code, report_gap, write_stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from functools import partial
    from importlib.machinery import ModuleSpec
    from types import CodeType
    from typing import Any
else:
    from _functools import partial

_Code = type(recording_code.__code__)
_IS_FUNCTION = 0x2
# Out of reach of whatever the program patches.
_open, _real_path, _exists = partial(open), partial(os.path.realpath), partial(os.path.exists)


try:
    from _ctypes import Py_INCREF, _SimpleCData
except ImportError:
    _Reference: "Any" = None
else:
    _Reference = type("_Reference", (_SimpleCData,), {"_type_": "O"})


def _replace_constant(code: "CodeType", index: int, value: object) -> None:
    """Changes a constant in place, since an audit hook cannot hand back other code."""
    if _Reference is None:
        raise ImportError("this Python was built without ctypes")
    items = id(code.co_consts) + tuple.__basicsize__
    _Reference.from_address(items + index * tuple.__itemsize__).value = Py_INCREF(value)


def _functions_in(code: "CodeType") -> "Iterator[tuple[CodeType, int]]":
    """Each code object that holds a function's code, with its index. Inner ones come first."""
    for index, constant in enumerate(code.co_consts):
        if type(constant) is _Code:
            yield from _functions_in(constant)
            if constant.co_flags & _IS_FUNCTION:
                yield code, index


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


def _trace_module(module: "CodeType", file: str, rows: "list[list[str]]") -> None:
    holders = list(_functions_in(module))
    first_lines: dict[str, list[int]] = {}
    for holder, index in holders:
        code = holder.co_consts[index]
        first_lines.setdefault(code.co_name, []).append(code.co_firstlineno)

    # Code starts at its first decorator, so it is the last of that name at or above the `def`.
    chosen: dict[tuple[str, int], list[str]] = {}
    for row in rows:
        name = row[0].rpartition(".")[2]
        above = [first for first in first_lines.get(name, ()) if first <= int(row[1])]
        chosen.setdefault((name, max(above, default=0)), row)

    with _open(module.co_filename, "rb") as stream:
        source: Any = stream.read()
    lines = source.splitlines()
    for holder, index in holders:
        code = holder.co_consts[index]
        if (code.co_name, code.co_firstlineno) in chosen:
            name, line, reference, detail = chosen[code.co_name, code.co_firstlineno]
            place = (file, name, int(line), reference)
            static = "." in name and _is_static(code, int(line), source, lines)
            traced = recording_code(code, place, static, detail == "minimal")
            if traced is not code:
                _replace_constant(holder, index, traced)


def _below(path: str, folder: str) -> "str | None":
    """The rest of a path after a folder, if it lies there."""
    return path[len(folder) + 1 :] if (path + os.sep).startswith(folder + os.sep) else None


class _CopyFinder:
    """Points at the copy what the finders of editable installs find in the user's folder."""

    def __init__(self, project: str, copy: str) -> None:
        self.project, self.copy = project, copy

    def in_copy(self, path: str) -> str:
        """The same place in the copy, unless the copy only links to it or lacks it."""
        real = _real_path(path)
        rest = _below(real, self.project) if os.path.isabs(path) else None
        if rest is None or _below(real, self.copy) is not None:
            return path
        moved = os.path.join(self.copy, rest).rstrip(os.sep)
        return moved if _exists(moved) and _real_path(moved) != real else path

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "ModuleSpec | None":
        """Asks the finders that follow this one."""
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is None:
                continue
            if spec.origin and getattr(spec.loader, "path", None) == spec.origin:
                spec.origin = spec.loader.path = self.in_copy(spec.origin)  # type: ignore[union-attr]
            if type(spec.submodule_search_locations) is list:
                spec.submodule_search_locations = [
                    *map(self.in_copy, spec.submodule_search_locations)
                ]
            return spec
        return None


def start(support: str) -> None:
    """Traces the functions that the plan in `support` lists."""
    with _open(os.path.join(support, "plan"), "rb") as plan:
        project, copy, *files = os.fsdecode(plan.read()).split("\0")
    tables = dict(zip(files[::2], files[1::2]))
    base_names = {file.rpartition("/")[2] for file in tables}
    project, copy = _real_path(project), _real_path(copy)

    if copy != project:
        finder = _CopyFinder(project, copy)
        sys.path[:] = map(finder.in_copy, sys.path)
        sys.meta_path.insert(0, finder)

    def on_exec(code: "Any") -> None:
        if code.co_filename.rpartition(os.sep)[2] not in base_names:
            return
        path = _real_path(code.co_filename)
        file = (_below(path, copy) or _below(path, project) or "").replace(os.sep, "/")
        if file not in tables:
            return
        rows = [row.split(" ") for row in tables[file].splitlines()]
        try:
            _trace_module(code, file, rows)
        except (ImportError, OSError) as error:
            for name, line, *_ in rows:
                report_gap(file, name, int(line), str(error))

    def on_event(event: str, arguments: "tuple[Any, ...]") -> None:
        if event == "exec" and type(arguments[0]) is _Code:
            on_exec(arguments[0])

    sys.addaudithook(on_event)
    # The tool sends this just before it kills a command, so that a hang past the call limit shows.
    if hasattr(_signal, "SIGURG") and _signal.getsignal(_signal.SIGURG) == _signal.SIG_DFL:
        _signal.signal(_signal.SIGURG, write_stack)
