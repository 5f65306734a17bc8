// Guards an exception that nobody catches: no destructor runs, and the calls stay in flight. One
// that leaves a function which returns a named local is still named, and so is one that is thrown
// and caught while another unwinds.
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

struct Loud {
    Loud() = default;
    Loud(const Loud&) { std::puts("copied"); }
    ~Loud() { std::puts("destroyed"); }
};

Loud build(int size) {
    if (size < 0) throw std::range_error("negative");
    Loud result;
    if (size > 9) throw "too large";
    return result;
}

void inner() { throw 17; }

struct Careful {
    ~Careful() { try { inner(); } catch (int) {} }
};

void outer() {
    Careful careful;
    throw std::logic_error("the \"first\"\nof two");
}

void doomed(int code) {
    Loud loud;
    throw code;
}

int main() {
    build(1);
    try { build(-1); } catch (...) {}
    try { build(10); } catch (...) {}
    try { outer(); } catch (...) {}
    std::set_terminate([] { std::fflush(stdout); std::_Exit(3); });
    doomed(5);
}
// expect {"fn": "build", "args": "-1", "raised": "std::range_error: negative"}
// expect {"fn": "build", "args": "10", "raised": "char const*: too large"}
// expect {"fn": "inner", "raised": "int: 17", "parent": "~Careful"}
// expect {"fn": "outer", "raised": "std::logic_error: the \"first\"\\nof two"}
// expect {"fn": "doomed", "args": "5", "in_flight": true}
