# Guards arguments: a function in a class need not take a receiver.
class Shapes:
    def area(width, height):
        return width * height
    area = staticmethod(area)

    def tagged(tag):
        return lambda method: method

    @tagged(2201)
    def scale(this, by):
        return by

    @staticmethod
    def register(cls):
        return 0

print(Shapes.area(2202, 2), Shapes().scale(2203), Shapes.register(2204))
# expect {"fn": "tagged", "args": "2201"}
# expect {"fn": "area", "args": "2202, 2"}
# expect {"fn": "scale", "args": "Shapes", "count": 0}
# expect {"fn": "register", "args": "2204"}
