# The plan, and which of its files a path stands for.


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

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        """Asks the finders that follow this one."""
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec: Any = (
                finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            )
            if spec is None:
                continue
            if spec.origin and getattr(spec.loader, "path", None) == spec.origin:
                spec.origin = spec.loader.path = self.in_copy(spec.origin)
            if type(spec.submodule_search_locations) is list:
                spec.submodule_search_locations = [
                    *map(self.in_copy, spec.submodule_search_locations)
                ]
            return spec
        return None


class _Row:
    """A function of the plan. Its detail has `v` for values, `s` for state and `l` for lines."""

    def __init__(self, file: str, text: str) -> None:
        self.file, self.text = file, text
        self.name, self.reference, self.detail, lines, *self.watches = text.split("\x01")
        self.line, self.last, *self.statements = map(int, lines.split())
        self.is_lambda = "a" in self.detail


class _Project:
    """The plan is the helper's hash, two folders, the packages, then each file and its rows."""

    def __init__(self, support: str, cache: str) -> None:
        plan = os.fsdecode(_read(os.path.join(support, "plan")))
        self.stamp, project, copy, packages, *files = plan.split("\0")
        self.support, self.cache = support, cache
        self.project, self.copy = _real_path(project), _real_path(copy)
        self.tables = dict(zip(files[::2], files[1::2]))
        places = packages.split("\x01")
        self.packages = dict(zip(map(_real_path, places[::2]), places[1::2]))
        self.namesakes: dict[str, list[str]] = {}
        for file in self.tables:
            self.namesakes.setdefault(file.rpartition("/")[2], []).append(file)
        self.labels: dict[str, str] = {}

    def rows(self, file: str) -> "list[_Row]":
        return [_Row(file, text) for text in self.tables[file].split("\n") if text]

    def report_gaps(self, file: str, reason: str) -> None:
        _report_gap(file, "", 0, reason)

    def label_of(self, path: str) -> str:
        """A file's name in the trace, if it is the project's or stands for one that is."""
        if path not in self.labels:
            self.labels[path] = self.find_label(_real_path(path)) if _exists(path) else ""
        return self.labels[path]

    def find_label(self, path: str) -> str:
        for folder, label in self.packages.items():
            if (rest := _below(path, folder)) is not None:
                return f"{label}/{rest}".rstrip("/").replace(os.sep, "/")
        own = (_below(path, self.copy) or _below(path, self.project) or "").replace(os.sep, "/")
        if own in self.tables:
            return own
        _, is_installed, module = path.replace(os.sep, "/").rpartition("-packages/")
        # An installed or built copy has the same text, and the same last parts of its path.
        ending = f"/{module}" if is_installed else "/" + "/".join(path.split(os.sep)[-2:])
        alike = self.namesakes.get(os.path.basename(path), [])
        alike = [
            file for file in alike if f"/{file}".endswith(ending) or ending.endswith(f"/{file}")
        ]
        for file in alike:
            if _read(os.path.join(self.copy, file)) == _read(path):
                return file
        for file in alike if is_installed else ():
            if f"/{file}" in (ending, f"/src{ending}", f"/lib{ending}"):
                self.report_gaps(file, f"an installed copy that differs was loaded: {path}")
        return "" if is_installed else own


_project: _Project
