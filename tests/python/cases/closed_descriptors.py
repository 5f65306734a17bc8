# Guards the program's files: after it closes every descriptor, no record lands in one of them.
import os

def note(n):
    return n

note(1)
os.closerange(3, 1024)
files = [open(f"data{n}", "w+") for n in range(20)]
note(2)
print([file.fileno() for file in files], [os.path.getsize(file.name) for file in files])
# expect {"fn": "note", "count": 2}
