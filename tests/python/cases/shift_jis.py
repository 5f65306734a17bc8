# coding: shift_jis
# Guards encodings: the second byte of a character can be that of a backslash.
TITLE = "表"
def first(a):
    return len(a)
def 関数(a):
    return first(a)
print(関数(TITLE), "ソ" == TITLE)
# expect {"fn": "first", "result": "1", "parent": "\u95a2\u6570"}
