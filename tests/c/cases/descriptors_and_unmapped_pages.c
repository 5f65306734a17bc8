// Guards the program's descriptors, which keep their numbers and never get our records, and
// strings that run into a page which cannot be read.
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int mark(int n) { return n; }
static int is_set(const char *text) { return text != NULL; }

int main(void) {
    printf("%d\n", open("/dev/null", O_RDONLY));
    for (int file = 3; file < 1024; file++) close(file);
    int own = open("own.txt", O_RDWR | O_CREAT | O_TRUNC, 0600);
    mark(41);
    printf("%d %ld\n", own, (long)lseek(own, 0, SEEK_END));

    long page = sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(pages + page - 4, "edge", 4);
    mprotect(pages + page, page, PROT_NONE);
    is_set(pages + page - 4);
    munmap(pages, page);
    is_set(pages + page - 4);
    is_set("tab\t\"quoted\" \\ \xff caf\xc3\xa9");
    return 0;
}
// expect {"fn": "mark", "args": "41", "parent": "main"}
// expect {"fn": "is_set", "args": "\"edge…", "count": 1}
// expect {"fn": "is_set", "args": "<not captured>", "count": 1}
// expect {"fn": "is_set", "args": "\"tab\\t\\\"quoted\\\" \\\\ \\xff café\""}
