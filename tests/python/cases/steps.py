# Guards line records: conditions, folded loops, secrets, and locals that must not be kept alive.
class Noisy:
    def __del__(self):
        print("gone")

def grade(n):
    if n > 90 or n < 0:
        mark = "A"
    elif (n > 50
          and n != 60):
        mark = "B"
    else:
        mark = "C"
    return mark

def last_word(n):
    if n:
        print(n)

def clamp(n):
    if n < 0: n = 0
    return n

def total(n):
    found = 0
    for at in range(n):
        if at == 7000:
            found = -1
        found += 1
    return found

def forget():
    thing, secret = Noisy(), "s1"
    del thing
    print("after")

def own_names():
    names = locals()
    later = 1
    return sorted(names)

print(grade(70), last_word(0), clamp(-1), clamp(5), total(20000), forget(), own_names())
# expect-run {"fn": "grade", "has": {"steps": ["\"n\":2,\"l\":9,\"c\":false", "\"n\":3,\"l\":11,\"c\":true", "\"l\":14,\"v\":{\"mark\":\"'B'\"}"]}}
# expect-run {"fn": "last_word", "has": {"steps": "\"n\":2,\"c\":false,\"hits\":{\"17\":1}"}}
# expect-run {"fn": "clamp", "result": "0", "has": {"steps": "\"n\":2,\"l\":22,\"c\":true,\"v\":{\"n\":\"0\"}"}}
# expect-run {"fn": "clamp", "result": "5", "has": {"steps": "\"n\":2,\"l\":22,\"c\":false}"}}
# expect-run {"fn": "total", "has": {"steps": ["\"l\":28,\"c\":true", "\"at\":\"19999\"", "\"26\":20001,\"27\":20000,\"28\":1"]}}
# expect-run {"fn": "forget", "has": {"steps": "\"secret\":\"<masked>\""}}
