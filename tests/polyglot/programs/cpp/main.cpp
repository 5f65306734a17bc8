#include <cstdio>
#include <stdexcept>
#include <string>
#include <thread>

static int add(int a, int b) { return a + b; }

static int fib(int n) {
    if (n < 2) return n;
    const int previous = fib(n - 1);
    return add(previous, fib(n - 2));
}

static std::string greet(const std::string& name) { return "hello " + name; }

static std::size_t login([[maybe_unused]] const std::string& user, const std::string& password) {
    return password.size();
}

static int check(int n) {
    if (n == 7777) throw std::invalid_argument("bad 7777");
    return n;
}

static int scenario() {
    add(2, 3);
    fib(4);
    greet("ada");
    login("ada", "hunter2");
    try {
        check(7777);
    } catch (const std::invalid_argument&) {
    }
    return 0;
}

static int worker(int n) {
    for (int i = 0; i < 500; i++) add(i, n);
    return n;
}

static int many() {
    for (int i = 0; i < 10000; i++) {
        try {
            check(i);
        } catch (const std::invalid_argument&) {
        }
    }
    return 0;
}

static void spin(int n) {
    for (;;) add(n, 1);
}

int main(int count, char** arguments) {
    const std::string mode = count > 1 ? arguments[1] : "calls";
    if (mode == "calls") scenario();
    if (mode == "many") many();
    if (mode == "spin") spin(7);
    if (mode == "threads") {
        std::thread threads[4];
        for (int n = 0; n < 4; n++) threads[n] = std::thread(worker, n);
        for (std::thread& thread : threads) thread.join();
    }
    std::puts("done");
}
