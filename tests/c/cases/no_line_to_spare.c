#include <stdio.h> // Guards line numbers where no line is free for the include, and C99's inline.
inline int line(int extra) { return __LINE__ + extra; }
extern int line(int extra);
int main(void) { printf("%d %d\n", line(100), __LINE__); return 0; }
// expect {"fn": "line", "args": "100", "result": "102"}
