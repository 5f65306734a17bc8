"""Reads settings, some of them missing or of the wrong type."""
import sys

from copied import configparser

parser = configparser.ConfigParser()
for section in range(5):
    parser.read_string(f"[s{section}]\nport = {80 + section}\nnext = %(port)s1\nname = web\n")
state, total = 7, 0
for _ in range(int(sys.argv[1])):
    state = state * 75 % 65537
    option = ["port", "next", "port", "name", "next", "port", "size"][state % 7]
    try:
        total += parser.getint(f"s{state % 6}", option)
    except (configparser.Error, ValueError):
        total -= 1
print("total", total)
