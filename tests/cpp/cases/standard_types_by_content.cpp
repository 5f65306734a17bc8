// Guards what is shown of standard types, masking of keys, and arguments that must not be read:
// unset, not yet built, incomplete, or moved from.
// flags: -fsanitize=address,undefined -fno-sanitize-recover=all
#include <array>
#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <vector>

struct Opaque;
struct Point { int x; };
using Headers = std::map<std::string, std::string>;

Headers request(std::string_view user) { return {{"user", std::string(user)}, {"X-Api-Key", "k9"}}; }
std::vector<int> range(int size) {
    std::vector<int> numbers;
    while (int(numbers.size()) < size) numbers.push_back(int(numbers.size()));
    return numbers;
}
std::optional<int> find(const std::set<char>& letters, std::span<const double>) {
    if (letters.empty()) return std::nullopt;
    return 4;
}
std::tuple<int, bool, std::string> mixed(std::array<float, 2> pair, const std::vector<bool>& bits) {
    return std::make_tuple(int(pair[0]), bool(bits[0]), std::string("z\0y", 3));
}
std::unique_ptr<Point> none(const std::vector<Point>& points) { return points.empty() ? std::make_unique<Point>() : nullptr; }
std::shared_ptr<int> zero() { return 0; }
bool any(int flags) { return flags & 4; }
void fill(bool& unset) { unset = true; }
void pass([[maybe_unused]] const std::vector<Opaque>& list, [[maybe_unused]] std::pair<Opaque, int>& pair) {}

struct Base {
    explicit Base(std::vector<std::string>& later) { (void)later; }
};
struct Derived : Base {
    std::vector<std::string> names;
    std::string title;
    explicit Derived(std::string name) : Base(names), title(std::move(name)) {}
};

int main() {
    bool unset;
    fill(unset);
    Derived derived("moved away");
    std::printf("%zu %zu %d ", request("ada").size(), range(12).size(), *find({'a', 'b'}, {}));
    std::printf("%d %d %d\n", find({}, {}).has_value(), std::get<0>(mixed({0.1f, 2}, {true})), any(12));
    std::printf("%d %d\n", !none({{1}}), !zero());
}
// expect {"fn": "request", "args": "\"ada\"", "result": "{\"X-Api-Key\": <masked>, \"user\": \"ada\"}"}
// expect {"fn": "range", "result": "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, …(len 12)]"}
// expect {"fn": "find", "args": "{'a', 'b'}", "result": "4"}
// expect {"fn": "find", "args": "{}", "result": "nullopt"}
// expect {"fn": "mixed", "args": "[0.1, 2.0], [true]", "result": "(0, true, \"z\\x00y\")"}
// expect {"fn": "none", "args": "[<Point>]", "result": "nullptr", "in_place": true}
// expect-run {"fn": "none", "args": "[Point(x=1", "result": "nullptr"}
// expect {"fn": "any", "result": "true"}
// expect {"fn": "Derived", "args": "<not captured>"}
