# Guards recording: metaclasses, subclasses of builtins and look-alikes get no call from it.
import collections
import datetime
import enum

touched = []

def spying(*names, base=object):
    spy = lambda name: lambda *args: touched.append(name) or getattr(base, name)(*args)
    return {name: spy(name) for name in names}

Meta = type("Meta", (type,), spying("__hash__", "__eq__", "__getattribute__", base=type))
COMMON = ("__repr__", "__getattribute__", "__iter__", "__len__", "__getitem__", "__format__")
sub = lambda base: Meta("My" + base.__name__, (base,), spying(*COMMON, base=base))

class Zone(datetime.tzinfo):
    __repr__ = utcoffset = lambda *_: touched.append("zone")

class Disguised:
    __dict__ = property(lambda self: touched.append("dict"))
    __class__ = property(lambda self: touched.append("class"))

class Colour(str, enum.Enum):
    RED = "r"
    __repr__ = lambda self: touched.append("enum")

Key = type("Key", (), spying("__hash__", "__eq__", "__repr__"))

def keep(value):
    return 0

values = [
    sub(list)([4101]), sub(dict)(key=4102), sub(tuple)([4103]), sub(str)("4104"), sub(int)(4105),
    sub(set)([4106]), sub(object)(), sub(float)(41.07), sub(object), Disguised(), Colour.RED,
    datetime.datetime(2020, 1, 2, tzinfo=Zone()), collections.OrderedDict({Key(): 4108}),
    {sub(str)("password"): 4109},
]
touched.clear()
for value in values:
    keep(value)
    keep([value])
print(touched)
# expect {"fn": "keep", "args": "<not captured>", "count": 0}
# expect {"fn": "keep", "args": "Mylist([4101])", "count": 2}
# expect {"fn": "keep", "args": "Mydict({'key': 4102})", "count": 2}
# expect {"fn": "keep", "args": "Mystr('4104')", "count": 2}
# expect {"fn": "keep", "args": "Colour.RED", "count": 2}
# expect {"fn": "keep", "args": "datetime(2020, 1, 2, 0, 0, tzinfo=Zone())", "count": 2}
# expect {"fn": "keep", "args": "4108", "count": 2}
# expect {"fn": "keep", "args": "4109", "count": 0}
