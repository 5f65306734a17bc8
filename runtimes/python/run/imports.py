# What only the helper for `run` takes from Python.

import _signal  # type: ignore[import-not-found]
import marshal
from _weakref import getweakrefcount
from gc import callbacks as collector_callbacks

# Out of reach of whatever the program patches.
_open_stream: "Any" = partial(open)
_real_path, _exists = partial(os.path.realpath), partial(os.path.exists)
_is_link, _rename = partial(os.path.islink), partial(os.replace)


def _read(path: str) -> bytes:
    with _open_stream(path, "rb") as stream:
        content: bytes = stream.read()
    return content
