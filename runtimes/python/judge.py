"""Compiles the sources on standard input, each after a line with its size, and runs none."""

import sys
from _json import encode_basestring_ascii as quote


def fault(source: bytes) -> str:
    """What is wrong with a source, as JSON."""
    try:
        compile(source, "source", "exec", dont_inherit=True)
    except SyntaxError as error:
        line, cause = str(max(error.lineno or 1, 1)), error.msg
    except ValueError as error:
        line, cause = str(source.count(b"\n", 0, max(source.find(b"\0"), 0)) + 1), str(error)
    except (RecursionError, MemoryError, SystemError) as error:
        line, cause = "null", type(error).__name__
    else:
        return "null"
    return f'{{"line":{line},"cause":{quote(cause)}}}'


stream = sys.stdin.buffer
faults = [fault(stream.read(int(size))) for size in iter(stream.readline, b"")]
print(f'{{"minor":{sys.version_info[1]},"faults":[{",".join(faults)}]}}')
