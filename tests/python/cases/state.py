# Guards what `run` records of receivers, changes, identities, yields and lambdas.
import unittest

class Tank:
    def __init__(self, litres):
        self.litres = litres
    def drain(self, litres):
        self.litres -= litres
    def level(self):
        return self.litres

class Wide:
    def __init__(self):
        vars(self).update({f"field{n}": "x" * 30 for n in range(20)})
    def bump(self):
        self.field19 = "changed"
    def look(self):
        pass

def fill(items, table):
    items.append(len(items))
    table["api_key"], table["size"] = "s1", len(items)
    return items

def same(first, second):
    return first is second

def count_to(n):
    yield from ()
    yield n

def squares(n):
    for at in range(n):
        yield at * at

def divide(total, password):
    parts = [total]
    return total / 0

def skipping():
    raise unittest.SkipTest("later")

def route(path, handler):
    return handler(2)

def main():
    tank = Tank(4100)
    tank.drain(77)
    wide, shared = Wide(), []
    wide.bump(), wide.look()
    print(tank.level(), fill(shared, {}), same(shared, shared), same([7], [7]))
    print(list(squares(6)), list(count_to(1)))
    double, halve = lambda n: n * 2, lambda n: n / 2
    triple = lambda n: n * 3
    print(double(1), halve(1), triple(1), route("/refund", lambda n: -n), [n for n in "ab"])
    for failing in (skipping, lambda: divide(9, "s2")):
        try:
            failing()
        except Exception as error:
            print(error)

main()
# watch: drain:self.litres * 2
# watch: level:self.missing
# expect-run {"fn": "Tank.__init__", "has": {"s": null, "ch": "Tank(litres=4100)", "cf": null}}
# expect-run {"fn": "drain", "has": {"s": "litres=4100", "cf": "\"self.litres\":[\"4100\",\"4023\"]", "cl": "48", "xl": "8"}}
# expect-run {"fn": "drain", "has": {"entryWatch": "8200", "w": "8046"}}
# expect-run {"fn": "level", "has": {"o": "{\"self\":1}", "ch": null, "w": "<raised AttributeError: "}}
# expect-run {"fn": "bump", "has": {"cf": ["self.field19", "changed"]}}
# expect-run {"fn": "look", "has": {"s": "Wide(field19='changed', field0=", "ch": null}}
# expect-run {"fn": "fill", "has": {"o": "\"items\":3", "ro": "3", "ch": ["[0]", "'api_key': <masked>"], "cf": "table['size']"}}
# expect-run {"fn": "same", "result": "True", "has": {"o": "{\"first\":3,\"second\":3}"}}
# expect-run {"fn": "same", "result": "False", "has": {"o": "{\"first\":5,\"second\":6}", "al": "[3,3]"}}
# expect-run {"fn": "squares", "has": {"y": "{\"n\":6,\"first\":[\"0\",\"1\",\"4\"],\"last\":\"25\"}"}}
# expect-run {"fn": "count_to", "has": {"y": null}}
# expect-run {"fn": "divide", "has": {"lv": ["\"parts\":\"[9]\"", "\"password\":\"<masked>\""], "xl": "38"}}
# expect-run {"fn": "<lambda>", "raised": "ZeroDivisionError", "has": {"lv": null}}
# expect-run {"fn": "skipping", "has": {"skip": "true"}}
# expect-run {"fn": "<lambda>", "args": "1", "result": "0.5", "count": 1}
# expect-run {"fn": "triple", "result": "3", "parent": "main"}
# expect-run {"fn": "route(\"/refund\") callback", "result": "-2", "parent": "route"}
