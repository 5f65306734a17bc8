// Guards containers that threads share: they are not read before the function takes its lock.
#include <cstdio>
#include <map>
#include <mutex>
#include <thread>

using Table = std::map<int, int>;
static std::mutex guard;

static void toggle(Table& table, int key) {
    std::lock_guard<std::mutex> held(guard);
    if (!table.erase(key % 7)) table[key % 7] = key;
}

static std::size_t count(const Table& table) {
    std::lock_guard<std::mutex> held(guard);
    return table.size();
}

static int first(const Table& own) { return own.begin()->second; }

int main() {
    Table table{{9, 9}};
    count(table);
    auto work = [&] { for (int key = 0; key < 300; key++) toggle(table, key), count(table); };
    std::thread one(work), two(work);
    one.join();
    two.join();
    std::printf("%zu %d\n", table.size(), first({{1, 2}}));
}
// expect {"fn": "count", "args": "{9: 9}", "count": 1}
// expect {"fn": "count", "args": "<not captured>", "count": 600}
// expect {"fn": "toggle", "args": "<not captured>", "count": 600}
// expect {"fn": "first", "args": "{1: 2}", "result": "2"}
