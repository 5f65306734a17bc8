// flags: -fsanitize=address,undefined -fno-sanitize-recover=all -Wshadow
// watch: Tank::drain:log_.at(0)
#include <algorithm>
#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace plant {
struct Point { int x, y; };
struct Named { std::string name = "north"; virtual ~Named() = default; };

class Tank : Named {
 public:
  enum class Phase : char { empty, full };
  explicit Tank(int litres) : litres_(litres) {}
  void drain(int by);
  static int most();
  void retire() { delete this; }

 private:
  int litres_;
  Phase phase_ = Phase::full;
  std::vector<int> log_;
  std::map<std::string, int> taps_{{"a", 1}, {"b", 2}, {"c", 3}};
};

void Tank::drain(int by) { litres_ -= by; log_.push_back(by); taps_["b"] = 0; }
int Tank::most() { return 9000; }

template <class T> struct Box { T item; unsigned spare : 3; void put(T given) { item = given; } };
struct Later;
}

using namespace plant;
static Point moved(Point from, const Box<Later> *box) { return {from.x + !box, from.y}; }
static int kinds(std::optional<Point> maybe, std::variant<int, std::string> either,
                 const std::unique_ptr<Point> &owned, std::pair<Tank::Phase, std::shared_ptr<int>> both) {
  return maybe->x + int(either.index()) + owned->y + *both.second;
}
static void fill(std::vector<int> &into, int &count) { count = 12; into.assign(12, 7); }

int main() {
  Tank *tank = new Tank(4100);
  tank->drain(77);
  tank->retire();
  Box<double> box{0.5, 2};
  box.put(2.5);
  std::vector<int> numbers;
  int count;
  fill(numbers, count);
  auto twice = [&](int n) { return 2 * n + count; };
  auto square = [](int n) { return n * n; };
  static_assert(square(3) == 9);
  std::for_each(numbers.begin(), numbers.begin() + 1, [](int &n) { n++; });
  std::printf("%d %d %d %d\n", twice(4), Tank::most(), moved({1, 2}, nullptr).x,
              kinds(Point{1, 2}, "two", std::make_unique<Point>(3, 4), {Tank::Phase::empty, std::make_shared<int>(5)}));
}
// expect-run {"fn": "Tank", "has": {"s": null, "ch": "Tank(litres_=4100, phase_=full, log_=[], taps_={\\\"a\\\": 1, \\\"b\\\": 2, \\\"c\\\": 3}, name=\\\"north\\\")"}}
// expect-run {"fn": "drain", "has": {"s": "litres_=4100", "o": "{\"this\":1}", "cf": ["\"this.litres_\":[\"4100\",\"4023\"]", "\"this.log_\":[\"[]\",\"[77]\"]", "this.taps_"], "entryWatch": "<raised std::out_of_range: ", "w": "\"77\""}}
// expect-run {"fn": "retire", "has": {"s": "litres_=4023", "ch": null}}
// expect-run {"fn": "most", "result": "9000", "has": {"s": null}}
// expect-run {"fn": "put", "has": {"s": "Box(item=0.5, spare=2)", "cf": "\"this.item\":[\"0.5\",\"2.5\"]"}}
// expect-run {"fn": "moved", "args": "Point(x=1, y=2), nullptr", "result": "Point(x=2, y=2)"}
// expect-run {"fn": "kinds", "args": "Point(x=1, y=2), \"two\", Point(x=3, y=4), (empty, &5)"}
// expect-run {"fn": "fill", "args": "[], <int>", "has": {"ch": ["7, 7, …(len 12)]", "\"count\":\"12\""]}}
// expect-run {"fn": "twice", "args": "4", "result": "20", "parent": "main"}
// expect-run {"fn": "for_each callback", "args": "7", "has": {"ch": "{\"n\":\"8\"}"}}
