// Guards parents round signal handlers, on a stack of their own too, and after a longjmp that the
// caller survives. Signals that land inside the recorder must leave whole records.
// flags: -O2
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

static volatile sig_atomic_t ticks;
static jmp_buf escape;

static int tick(int n) { return n + 1; }
static void on_alarm(int number) { if (ticks < 20 && number) ticks = tick(ticks); }
static void on_user(int number) { printf("%d\n", number == SIGUSR1); }
static int busy(int n) { return n; }
static int afterwards(int n) { return n; }

static void interrupted(void) {
    raise(SIGUSR1);
    afterwards(1);
}

__attribute__((noinline)) static void dive(int depth) {
    if (depth == 20) longjmp(escape, 1);
    if (depth < 20) dive(depth + 1);
}

__attribute__((noinline)) static int recover(int n) { return n; }

static void retry(void) {
    static int tries;
    if (setjmp(escape)) recover(tries);
    if (++tries <= 3) dive(0);
}

int main(void) {
    char stack[65536];
    stack_t own = {.ss_sp = stack, .ss_size = sizeof stack};
    struct sigaction action = {.sa_handler = on_user, .sa_flags = SA_ONSTACK};
    struct itimerval often = {{0, 500}, {0, 500}}, never = {{0, 0}, {0, 0}};
    sigaltstack(&own, NULL);
    sigaction(SIGUSR1, &action, NULL);
    interrupted();
    retry();
    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &often, NULL);
    while (ticks < 20) busy(ticks);
    setitimer(ITIMER_REAL, &never, NULL);
    printf("%d\n", afterwards(2));
}
// expect {"fn": "on_user", "parent": "interrupted", "count": 1}
// expect {"fn": "afterwards", "args": "1", "parent": "interrupted"}
// expect {"fn": "recover", "parent": "retry", "count": 3}
// expect {"fn": "dive", "parent": "retry", "in_flight": true, "count": 3}
// expect {"fn": "tick", "parent": "on_alarm", "count": 20}
// expect {"fn": "afterwards", "args": "2", "parent": "main"}
