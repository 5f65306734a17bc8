# Guards locating: inside brackets a line may stand left of its statement.
def total(a):
    text = "(" + '''[
'''
    return (a +  # an open ( in a comment
# and one at the margin
a.
  real)

def after(b):
    return b

print(total(2101), after(2102))
# expect {"fn": "total", "result": "4202"}
# expect {"fn": "after", "args": "2102"}
