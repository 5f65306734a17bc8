# Guards lifetimes: recording keeps no argument, class or suspended generator alive.
import gc
import weakref

class Thing:
    def __del__(self, say=print):
        say("gone")

class Looped:
    def __init__(self):
        self.steps = self.run()
        next(self.steps)
    def run(self):
        try:
            yield
        finally:
            print("generator closed")

def keep(value):
    return value

def let_go(value):
    value = weakref.ref(value)
    yield value()

def local_class():
    class Local:
        __slots__ = ("field",)
    keep(Local())
    watched.append(weakref.ref(Local))

keep(Thing())
print("after thing")
print(next(let_go(Thing())))
Looped()
watched = []
local_class()
gc.collect()
print("collected", watched[0]())
at_shutdown = Thing()
# expect {"fn": "run", "result": "None", "parent": "__init__"}
# expect {"fn": "keep", "args": "Local()"}
# expect {"fn": "__del__", "count": 3}
