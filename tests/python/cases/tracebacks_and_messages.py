# Guards exceptions: their chain and traceback stay, and a message's own code goes unrecorded.
import sys
import traceback

class Wordy(Exception):
    def __str__(self):
        return words()

class Mute(Exception):
    def __str__(self):
        raise Mute()

def words():
    return "many words"

def fail(error):
    try:
        {}["key"]
    except KeyError:
        raise error

def relay(error):
    fail(error)

for error in (Wordy(), Mute(), SystemExit(3), StopIteration()):
    try:
        relay(error)
    except BaseException as caught:
        print([(frame.name, frame.line) for frame in traceback.extract_tb(caught.__traceback__)])
        print(repr(caught.__context__), caught.__context__.__context__)
print(sys.exc_info())
# expect {"fn": "relay", "raised": "Wordy: many words"}
# expect {"fn": "relay", "raised": "Mute: <not captured>"}
# expect {"fn": "relay", "raised": "SystemExit: 3"}
# expect {"fn": "words", "count": 0}
