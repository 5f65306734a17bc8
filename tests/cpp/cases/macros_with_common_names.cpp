// Guards the helper against the program's macros, and the macros against the helper.
#include <cstdio>
#define N 3
#define T 4
#define size 5
#define bits 6
#define note(x) (x)
#define int long long

int total(int extra) { return N + T + size + bits + note(extra); }

signed main() { std::printf("%lld %zu\n", total(2), sizeof(int)); }
// expect {"fn": "total", "args": "2", "result": "20"}
