#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static int add(int a, int b) { return a + b; }

static int fib(int n) {
    if (n < 2) return n;
    int previous = fib(n - 1);
    return add(previous, fib(n - 2));
}

static const char *greet(const char *name) {
    static char greeting[64];
    snprintf(greeting, sizeof greeting, "hello %s", name);
    return greeting;
}

static size_t login(const char *user, const char *password) {
    (void)user;
    return strlen(password);
}

static int check(int n) { return n == 7777 ? -1 : n; }

static int scenario(void) {
    add(2, 3);
    fib(4);
    greet("ada");
    login("ada", "hunter2");
    check(7777);
    return 0;
}

static void *worker(void *n) {
    for (int i = 0; i < 500; i++) add(i, (int)(intptr_t)n);
    return n;
}

static int many(void) {
    for (int i = 0; i < 10000; i++) check(i);
    return 0;
}

static void spin(int n) {
    for (;;) add(n, 1);
}

int main(int count, char **arguments) {
    const char *mode = count > 1 ? arguments[1] : "calls";
    if (strcmp(mode, "calls") == 0) scenario();
    if (strcmp(mode, "many") == 0) many();
    if (strcmp(mode, "spin") == 0) spin(7);
    if (strcmp(mode, "threads") == 0) {
        pthread_t threads[4];
        for (intptr_t n = 0; n < 4; n++) pthread_create(&threads[n], NULL, worker, (void *)n);
        for (int n = 0; n < 4; n++) pthread_join(threads[n], NULL);
    }
    puts("done");
    return 0;
}
