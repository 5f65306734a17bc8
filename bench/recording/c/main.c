// Usage: app add|values|floor|reopen COUNT. Prints the nanoseconds that one iteration takes.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

struct order { int id; const char *customer; double discount; int express; };
struct quote { int id; double total; };

static const char ENTRY[] =
    "{\"p\":\"in\",\"t\":\"2026-12-25T08:30:14.227104Z\",\"id\":\"k3j9x2ab-100007\","
    "\"th\":\"4211.1\",\"fn\":\"add\",\"f\":\"1x9k2m4q\",\"a\":\"100007, 3\",\"k\":\"\"}\n";
static const char EXIT[] =
    "{\"p\":\"out\",\"id\":\"k3j9x2ab-100007\",\"fn\":\"add\",\"r\":\"100010\",\"d\":0.000000031}\n";
static volatile double sink;

__attribute__((noinline)) static long add(long a, long b) { return a + b; }

__attribute__((noinline)) static struct quote price(struct order order, const char *note,
                                                    const int *items) {
    int total = note[0] == '!';
    for (int at = 0; at < 5; at++) total += items[at];
    return (struct quote){order.id, total * (1 - order.discount)};
}

static long nanoseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

static void append(int file, const char *line, size_t size) {
    if (write(file, line, size) < 0) exit(1);
}

static void reopen(const char *path, const char *line, int size) {
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT, 0666);
    append(file, line, (size_t)size);
    close(file);
}

static void format_and_reopen(const char *path, long n) {
    char line[256], stamp[32];
    long now = nanoseconds(CLOCK_REALTIME);
    time_t seconds = now / 1000000000;
    strftime(stamp, sizeof stamp, "%FT%T", gmtime(&seconds));
    reopen(path, line, snprintf(line, sizeof line,
        "{\"p\":\"in\",\"t\":\"%s.%06ldZ\",\"id\":\"k3j9x2ab-%ld\",\"th\":\"4211.1\",\"fn\":\"add\","
        "\"f\":\"1x9k2m4q\",\"a\":\"%ld, 3\",\"k\":\"\"}\n", stamp, now / 1000 % 1000000, n, n));
    long start = nanoseconds(CLOCK_MONOTONIC);
    reopen(path, line, snprintf(line, sizeof line,
        "{\"p\":\"out\",\"id\":\"k3j9x2ab-%ld\",\"fn\":\"add\",\"r\":\"%ld\",\"d\":0.%09ld}\n",
        n, n + 3, nanoseconds(CLOCK_MONOTONIC) - start));
}

int main(int words, char **arguments) {
    if (words != 3) return 2;
    const char *mode = arguments[1], *path = getenv("OUROBOROS_DEBUG_INFO");
    const long count = atol(arguments[2]), start = nanoseconds(CLOCK_MONOTONIC);
    if (!path) path = "debug.info";
    if (strcmp(mode, "add") == 0) {
        for (long n = 0; n < count; n++) sink = (double)add(n, 3);
    } else if (strcmp(mode, "values") == 0) {
        const int items[5] = {120, 35, 990, 42, 7};
        const char *note = "leave the parcel with the neighbour at 4";
        for (long n = 0; n < count; n++)
            sink = price((struct order){(int)n, "Ada Lovelace", 0.25, 1}, note, items).total;
    } else if (strcmp(mode, "floor") == 0) {
        int file = open(path, O_WRONLY | O_APPEND | O_CREAT, 0666);
        for (long n = 0; n < count; n++) {
            append(file, ENTRY, sizeof ENTRY - 1);
            append(file, EXIT, sizeof EXIT - 1);
        }
    } else if (strcmp(mode, "reopen") == 0) {
        for (long n = 0; n < count; n++) format_and_reopen(path, n);
    } else {
        return 2;
    }
    printf("%.1f\n", (double)(nanoseconds(CLOCK_MONOTONIC) - start) / (double)count);
    return 0;
}
