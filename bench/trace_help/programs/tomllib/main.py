"""Parses small TOML documents, some of them broken."""
import sys

from copied import tomllib

VALUES = ["{}", "{}.5", '"v{}"', "[{}, 2]", "{{ n = {} }}", "true", "0{}", '"open{}']

state, keys = 7, 0
for _ in range(int(sys.argv[1])):
    state = state * 75 % 65537
    try:
        keys += len(tomllib.loads(f"k{state % 9} = " + VALUES[state % 8].format(state % 90)))
    except tomllib.TOMLDecodeError:
        keys -= 1
print("keys", keys)
