"""Starts tracing in each Python process under `ouroboros run`, then steps aside."""

import os
import sys

support = os.environ.get("OUROBOROS_PYTHON_SUPPORT")
# A command may start any Python, so this file keeps to syntax that all of them read.
can_trace = hasattr(sys, "addaudithook") and sys.implementation.name == "cpython"
if support and can_trace and "ouroboros_runtime" not in sys.modules:
    sys.path.insert(0, support)
    # The helper's own bytecode is worth keeping. A confined command has a folder of its own for it.
    settings = sys.dont_write_bytecode, sys.pycache_prefix
    sys.dont_write_bytecode, sys.pycache_prefix = False, os.environ.get("OUROBOROS_PYTHON_CACHE")
    import ouroboros_runtime

    sys.dont_write_bytecode, sys.pycache_prefix = settings
    ouroboros_runtime.start(support, os.environ.get("OUROBOROS_PYTHON_CACHE") or support)

# The program gets the search path, and the sitecustomize, that it would have had.
sys.path[:] = [folder for folder in sys.path if folder != support]
here = os.path.dirname(os.path.abspath(__file__))
hidden = [(at, folder) for at, folder in enumerate(sys.path) if os.path.abspath(folder) == here]
for at, _ in reversed(hidden):
    del sys.path[at]
ours = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError as error:
    if getattr(error, "name", __name__) != __name__:
        raise
finally:
    sys.modules.setdefault(__name__, ours)
    for at, folder in hidden:
        sys.path.insert(at, folder)
