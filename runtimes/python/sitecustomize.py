"""Starts tracing in each Python process under `ouroboros run`, then steps aside."""

import os
import sys

support = os.path.dirname(os.path.abspath(__file__))
if sys.version_info[:2] >= (3, 8):  # noqa: UP036 (a command may start any Python)
    import ouroboros_run

    ouroboros_run.start(support)

# The program gets the search path, and the sitecustomize, that it would have had.
sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != support]
ours = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError as error:
    if getattr(error, "name", __name__) != __name__:
        raise
finally:
    sys.modules.setdefault(__name__, ours)
