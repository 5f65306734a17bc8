# Summaries of well-known types from outside Python's own library, read from their plain fields.


def _field(value: object, *names: str) -> "Any":
    """What a chain of fields leads to, or None. Only storage is read, never a property."""
    for name in names:
        kind = type(value)
        member = _inherited(kind, name)
        if type(member) is _Slot or type(member) is _Getter:
            value = member.__get__(value)
        else:
            value = _attribute(value, "__dict__").get(name) if _has_plain_dict(kind) else None
    return value


def _first_items(array: "Any") -> "list[Any]":
    """The first few items of an array, as Python's own values."""
    base = _modules["numpy"].ndarray
    if not issubclass(type(array), base):
        # A pandas array keeps its data in one of NumPy's.
        inner = [_field(array, name) for name in ("_ndarray", "_data")]
        array = next((one for one in inner if issubclass(type(one), base)), None)
        if array is None or _field(array, "dtype").kind not in "OM":
            return [_UNREAD]
    items = base.view(array, base).flat[: ITEMS_PER_LEVEL + 1]
    return list((items.astype(str) if items.dtype.kind in "Mm" else items).tolist())


def _show_first(items: "list[Any]", size: int, room: int, depth: int) -> str:
    if items and items[0] is _UNREAD:
        return NOT_CAPTURED_MARKER
    return _show_items("[", items, "]", room, min(depth, 2), size)


def _show_array(value: "Any", room: int, depth: int) -> str:
    plain = _modules["numpy"].ndarray.view(value, _modules["numpy"].ndarray)
    opening = f"shape={plain.shape}, dtype={plain.dtype.name}, "
    return opening + _show_first(_first_items(plain), plain.size, room - len(opening), depth)


def _show_table(value: "Any", room: int, depth: int) -> str:
    """A frame or a series: its shape, then each column's name and first values."""
    manager = _field(value, "_mgr")
    axes = [_field(axis, "_range") or _field(axis, "_data") for axis in _field(manager, "axes")]
    columns: dict[int, Any] = {}
    for block in _field(manager, "blocks"):
        data, places = _field(block, "values"), _field(block, "_mgr_locs").as_array.tolist()
        rows = [data] if len(axes) == 1 or data.ndim == 1 else data
        columns.update(zip(places[: ITEMS_PER_LEVEL + 1], rows))
    sizes = [0 if axis is None else len(axis) for axis in axes]
    size = len(columns[0]) if columns else sizes[-1]
    if len(axes) == 1:
        opening = f"shape=({size},), dtype={columns[0].dtype.name}, "
        return opening + _show_first(_first_items(columns[0]), size, room - len(opening), depth)
    names: Any = axes[0] if type(axes[0]) is range else _first_items(axes[0]) if sizes[0] else ()
    share = room // max(min(len(columns), 4), 1) - _CUT_ROOM

    def show_column(at: int, _room: int, _depth: int) -> str:
        name = names[at] if at < len(names) and names[0] is not _UNREAD else at
        shown = _show_first(_first_items(columns[at]), size, share, 1)
        return f"{_show(name, share, 1)}: {MASKED_MARKER if _is_secret_key(name) else shown}"

    opening, width = f"shape=({size}, {sizes[0] or len(columns)}), {{", sizes[0] or len(columns)
    return _show_items(opening, range(width), "}", room, depth, width, show_column)


def _show_message(paths: "tuple[str, ...]", value: object, room: int, depth: int) -> str:
    """An HTTP request or response. Each path is `label=field.field`, or the name of a field."""
    fields = []
    for path in paths:
        label, _, names = path.partition("=")
        item = _field(value, *(names or label).split("."))
        if _name_of(type(item)) == "URL":
            parts: Any = tuple.__iter__(_field(item, "_uri_reference"))
            scheme, _, host, port, where, query = islice(parts, 6)
            item = (
                f"{scheme}://{host}" + f":{port}" * bool(port) + where + f"?{query}" * bool(query)
            )
        if item is not None and item is not False:
            fields.append((label, item))
    return _show_items("", fields, "", room, depth, 0, _show_field)


def _summarised(show: "_Renderer", kind: type, _base: type) -> "_Renderer":
    return _called(_name_of(kind), show)


_UNREAD = object()
_MESSAGES = {
    "requests.models.Request": "method url data json",
    "requests.models.PreparedRequest": "method url body",
    "requests.models.Response": "status_code url content=_content",
    "httpx.Request": "method url content=_content",
    "httpx.Response": "status_code url=_request.url content=_content",
    "urllib.request.Request": "method url=_full_url data=_data",
    "http.client.HTTPResponse": "status reason url",
    "werkzeug.sansio.request.Request": "method path query_string",
    "werkzeug.sansio.response.Response": "status=_status body=response",
    "django.http.request.HttpRequest": "method path body=_body",
    "django.http.response.HttpResponseBase": "status_code content=_container",
    "starlette.responses.Response": "status_code body",
}
_SUMMARIES: "dict[str, _Renderer]" = {
    "numpy.ndarray": _show_array,
    "pandas.core.generic.NDFrame": _show_table,
    **{name: partial(_show_message, tuple(paths.split())) for name, paths in _MESSAGES.items()},
}
_LIBRARY_CLASSES.update({name: partial(_summarised, show) for name, show in _SUMMARIES.items()})
