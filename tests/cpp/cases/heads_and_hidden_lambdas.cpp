// Guards heads that are hard to read, local classes, and returns that a macro gives to a lambda.
// flags: -Wshadow -Wconversion -Wold-style-cast
#include <cstdio>
#include <utility>

#define EXPORT
#define GUARDED_BY(lock)
#define LATER(name) auto name = [&]()
#define NEXT_ID (++ids)

static int ids = 0;

namespace outer::inner {
class EXPORT Grid final {
public:
    static const unsigned LIMIT = 9;
    using Size = unsigned;
    enum Kind { flat = 3 };
    Size clamp(Size size) const GUARDED_BY(lock) {
        if (size > LIMIT) return LIMIT;
        return size;
    }
    int operator()(int a, int b = std::pair<int, int>{1, 2}.second) const& noexcept { return a * b; }
    int operator[](int at) { return at; }
    operator const char*() const { return "grid"; }
    template <class T, bool Small = (sizeof(T) < 4)>
        requires requires(T t) { t + t; }
    auto doubled(T value) -> decltype(value + value) { return value + value; }
    static enum Kind Kind();
};
enum Grid::Kind Grid::Kind() { return flat; }
}  // namespace outer::inner

using Id = int;
Id fresh() { return NEXT_ID; }

short nested(int n) {
    struct Local {
        static double half(int whole) { return whole / 2.0; }
    };
    LATER(exact) { return Local::half(n); };
    std::printf("%.1f\n", exact());
    if (n > 0) [[likely]] {
        return 7;
    }
    return 0;
}

extern "C" {
int linked(int (*callback)(int), int (&row)[2]) { return callback ? 0 : row[1]; }
}

int main() {
    outer::inner::Grid grid;
    int row[2] = {5, 6};
    std::printf("%u %d %d %s ", grid.clamp(12), grid(3, 4), grid[2], static_cast<const char*>(grid));
    std::printf("%d %d %d ", grid.doubled(21), int{grid.Kind()}, fresh());
    std::printf("%d %d %d\n", nested(5), linked(nullptr, row), ids);
}
// expect {"fn": "clamp", "args": "12", "result": "9"}
// expect {"fn": "operator()", "args": "3, 4", "result": "12"}
// expect {"fn": "operator[]", "result": "2"}
// expect {"fn": "operator const char*", "result": "\"grid\""}
// expect {"fn": "doubled", "args": "21", "result": "42"}
// expect {"fn": "Kind", "result": "3", "in_place": true}
// expect-run {"fn": "Kind", "result": "flat"}
// expect {"fn": "fresh", "result": "1"}
// expect {"fn": "half", "result": "2.5", "parent": "nested"}
// expect {"fn": "nested", "result": "7"}
// expect {"fn": "linked", "args": "nullptr, [5, 6]", "result": "6"}
