"Guards the header's place, and text that only looks like ours."; import sys
SAMPLE = '''
@__ouro__("f", 1, "00000000")
def f(): pass
'''
# @__ouro__("g", 1, "00000000")

if sys:
  def shown(): return SAMPLE

print(__doc__, shown())
# expect {"fn": "shown", "result": "__ouro__"}
