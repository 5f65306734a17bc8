# Guards a timeout: the exception of a signal handler is not swallowed, wherever it strikes.
import signal

def step(items):
    return {"items": items}

def spin():
    while True:
        step([1, {"two": (2,)}])

def ring(kind):
    def handler(*_):
        raise kind("rang")
    return handler

for kind in (TimeoutError, ValueError, KeyboardInterrupt) * 4:
    signal.signal(signal.SIGALRM, ring(kind))
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        spin()
    except kind as error:
        print(kind.__name__, error)
# expect {"fn": "ring", "count": 12}
# expect {"fn": "spin", "raised": ["ValueError", "rang"]}
