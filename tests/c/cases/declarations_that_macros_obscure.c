// Guards heads that hide the result type or the name, old-style heads, and C++ keywords as names.
// flags: -Wformat=2 -Wno-format-nonliteral
#include <stdarg.h>
#include <stdio.h>

#define PUBLIC(type) type
#define local static
#define NAMED(name) lib_##name
#define twice(x) ((x) * 2)
typedef void nothing;
struct pair { int class, new; };

PUBLIC(const char *) title(int template) { return template ? "chapter" : NULL; }
local long span(from, to, label) long from, to; char *label; { return to - from + (label != NULL); }
int NAMED(size)(int operator) { return operator + 1; }
int (twice)(int x) { return x + x + 1; }
static nothing rest(void) {}
static struct pair both(int class) { return (struct pair){class, 2}; }
static int count(int count) { return count + 5; }
__attribute__((deprecated)) size_t outdated(size_t n) { return n; }

__attribute__((format(printf, 1, 2))) static size_t say(const char *format, ...) {
    va_list rest;
    va_start(rest, format);
    int size = vprintf(format, rest);
    va_end(rest);
    return (size_t)size;
}

#ifdef WIDE
static long split(long n) {
#else
static int split(int n) {
#endif
    return n;
}

static int branching(int n) {
    __label__ out;
#ifdef WIDE
    if (n > 100) {
#else
    if (n > 10) {
#endif
        goto out;
    }
    return 1;
out:
    return ({ if (n > 500) return 3; 2; });
}

#if 0
it is not C { at all
#endif

int main(void) {
    rest();
    say("%s %ld %d %d\n", title(1), span(3L, 10L, "x"), lib_size(4), (twice)(4));
    printf("%d %d %d %d %d\n", both(7).class, count(1), split(8), branching(50), branching(600));
}
// expect {"fn": "title", "args": "1", "result": "\"chapter\""}
// expect {"fn": "span", "args": "3, 10, \"x\"", "result": "8"}
// expect {"fn": "NAMED(size)", "args": "4", "result": "5"}
// expect {"fn": "twice", "result": "9", "count": 1}
// expect {"fn": "rest", "result": "void"}
// expect {"fn": "both", "args": "7", "result": "<struct pair>", "in_place": true}
// expect-run {"fn": "both", "args": "7", "result": "pair(class=7"}
// expect {"fn": "count", "result": "6"}
// expect {"fn": "say", "args": "<not captured>", "result": "14"}
// expect {"fn": "branching", "args": "50", "result": "2"}
// expect {"fn": "branching", "args": "600", "result": "<not captured>"}
// expect {"fn": "main", "result": "0"}
