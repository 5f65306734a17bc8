/* System calls, and reading the program's memory without a fault. */

enum { OURO_PAGE = 4096, OURO_RING = 64, OURO_BUCKETS = 16384, OURO_ARENA_BYTES = 16 << 20 };

/* One a function and process, whichever translation units hold its code. Its name follows it. */
typedef struct ouro_function {
  struct ouro_function *next, *older; /* in its bucket, and among all */
  ouro_counter ref, written, counted;
  ouro_u64 secrets; /* a bit for each masked parameter */
  ouro_size name_size;
  int announced, ended;
#ifdef OURO_PROBES
  ouro_counter probes; /* its site's digits, from which `traits` and `span` come */
  ouro_counter ran, shallow, deep, shared;
  unsigned traits, line, span;
  unsigned char *flags;
#endif
} ouro_function;

typedef struct ouro_thread_state {
  ouro_link ring[OURO_RING]; /* the innermost calls, by depth */
  unsigned depth, number, test_depth;
  int muted;
  struct ouro_notes *watching;
} ouro_thread_state;

typedef struct ouro_process_state {
  int claimed, ready, stopped, starved, stack_grown;
  int descriptor; /* plus one */
  unsigned pid, threads;
  ouro_counter tag, serial, bytes, max_calls, max_bytes, system_max_bytes, value_limit;
  ouro_address constants, constants_end;
  ouro_function **buckets; /* the start of the arena */
  ouro_function *newest;
  ouro_size arena_used;
  const char *gaps[251]; /* sites that were lately said to be unrecorded */
  char secrets[1024], path[4096];
} ouro_process_state;

OURO_SHARED ouro_process_state ouro_process;
OURO_SHARED __thread ouro_thread_state ouro_thread;

typedef struct ouro_time { long seconds, nanoseconds; } ouro_time;
typedef struct ouro_limit { unsigned long current, most; } ouro_limit;
enum {
  OURO_EINTR = 4,
  OURO_EBADF = 9,
  OURO_EFAULT = 14,
  OURO_FILE_LIMIT = 1,
  OURO_STACK_LIMIT = 3
};

/* OURO_STEADY: the monotonic clock. OURO_DUPLICATE: F_DUPFD_CLOEXEC. OURO_FRESH: a private,
 * anonymous mapping. OURO_APPEND: O_WRONLY, O_CREAT, O_APPEND, O_NOCTTY, O_NONBLOCK, O_CLOEXEC. */
#ifdef __APPLE__
enum { OURO_STEADY = 8, OURO_APPEND = 0x102020d, OURO_DUPLICATE = 67, OURO_FRESH = 0x1002 };
typedef struct ouro_signal_stack { void *base; ouro_size size; int flags; } ouro_signal_stack;
#define OURO_PLAIN "$NOCANCEL"
#else
enum { OURO_STEADY = 1, OURO_APPEND = 0x80d41, OURO_DUPLICATE = 1030, OURO_FRESH = 0x4022 };
typedef struct ouro_signal_stack { void *base; int flags; ouro_size size; } ouro_signal_stack;
#define OURO_PLAIN ""
#endif
int ouro_clock(int, ouro_time *) OURO_SYMBOL("clock_gettime");
char *ouro_getenv(const char *) OURO_SYMBOL("getenv");
int ouro_atfork(void (*)(void), void (*)(void), void (*)(void)) OURO_SYMBOL("pthread_atfork");

#ifdef __ELF__
void *ouro_poisoned(const void *, ouro_size) OURO_SYMBOL("__asan_region_is_poisoned")
    __attribute__((__weak__));
extern char ouro_is_alone OURO_SYMBOL("__libc_single_threaded") __attribute__((__weak__));
#define OURO_HAS_ASAN (ouro_poisoned != 0)
#else
void *ouro_poisoned(const void *, ouro_size) OURO_SYMBOL("__asan_region_is_poisoned");
#define OURO_HAS_ASAN __has_feature(address_sanitizer)
#endif

/* Each `ouro_sys_` call gives minus the error number when it fails. */
#if defined(__linux__) && defined(__LP64__) && (defined(__x86_64__) || defined(__aarch64__)) && \
    !defined(OUROBOROS_THROUGH_LIBC)
/* Straight to the kernel, by each architecture's number for the call: the program may have a
 * `write` or an `open` of its own. */
static long ouro_kernel(long x86, long arm, long a, long b, long c, long d) {
#ifdef __x86_64__
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = -1, r9 __asm__("r9") = 0;
  (void)arm;
  __asm__ __volatile__("syscall" : "+a"(x86) : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                       : "rcx", "r11", "memory");
  return x86;
#else
  register long x8 __asm__("x8") = arm, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
      x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = -1, x5 __asm__("x5") = 0;
  (void)x86;
  __asm__ __volatile__("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                       : "memory");
  return x0;
#endif
}
#define ouro_sys_write(file, bytes, size) ouro_kernel(1, 64, file, (long)(bytes), (long)(size), 0)
#define ouro_sys_open(path) ouro_kernel(257, 56, -100, (long)(path), OURO_APPEND, 0666)
#define ouro_sys_open_to_read(path) ouro_kernel(257, 56, -100, (long)(path), 0x80000, 0)
#define ouro_sys_read(file, bytes, size) ouro_kernel(0, 63, file, (long)(bytes), (long)(size), 0)
#define ouro_sys_link(path, to, size) ouro_kernel(267, 78, -100, (long)(path), (long)(to), size)
#define ouro_sys_close(file) ouro_kernel(3, 57, file, 0, 0, 0)
#define ouro_sys_duplicate(file, least) ouro_kernel(72, 25, file, OURO_DUPLICATE, least, 0)
#define ouro_sys_size(file) ouro_kernel(8, 62, file, 0, 2, 0)
#define ouro_sys_limit(kind, limit) ouro_kernel(302, 261, 0, kind, 0, (long)(limit))
#define ouro_sys_set_limit(kind, limit) ouro_kernel(302, 261, 0, kind, (long)(limit), 0)
#define ouro_sys_map(size) ouro_kernel(9, 222, 0, size, 3, OURO_FRESH)
#define ouro_sys_folder(path, size) ouro_kernel(79, 17, (long)(path), size, 0, 0)
#define ouro_sys_pid() ouro_kernel(39, 172, 0, 0, 0, 0)
#define ouro_sys_signal_stack(stack) ouro_kernel(131, 132, 0, (long)(stack), 0, 0)
/* rt_sigprocmask reads the set before it refuses the action -1. Valgrind would complain of that,
 * so there faccessat reads it as a path. */
#define ouro_sys_touch(address)                                                             \
  (ouro_valgrind(OURO_VALGRIND_RUNS, 0) ? ouro_kernel(269, 48, -100, (long)(address), 0, 0) \
                                        : ouro_kernel(14, 135, -1, (long)(address), 0, 8))
#else
long ouro_libc_write(int, const void *, ouro_size) OURO_SYMBOL("write" OURO_PLAIN);
int ouro_libc_open(const char *, int, ...) OURO_SYMBOL("open" OURO_PLAIN);
long ouro_libc_read(int, void *, ouro_size) OURO_SYMBOL("read" OURO_PLAIN);
long ouro_libc_readlink(const char *, char *, ouro_size) OURO_SYMBOL("readlink");
int ouro_libc_close(int) OURO_SYMBOL("close" OURO_PLAIN);
int ouro_libc_fcntl(int, int, ...) OURO_SYMBOL("fcntl" OURO_PLAIN);
long ouro_libc_lseek(int, long, int) OURO_SYMBOL("lseek");
int ouro_libc_getrlimit(int, ouro_limit *) OURO_SYMBOL("getrlimit");
int ouro_libc_setrlimit(int, const ouro_limit *) OURO_SYMBOL("setrlimit");
void *ouro_libc_mmap(void *, ouro_size, int, int, int, long) OURO_SYMBOL("mmap");
char *ouro_libc_getcwd(char *, ouro_size) OURO_SYMBOL("getcwd");
int ouro_libc_getpid(void) OURO_SYMBOL("getpid");
int ouro_libc_sigaltstack(const void *, ouro_signal_stack *) OURO_SYMBOL("sigaltstack");
int ouro_libc_access(const char *, int) OURO_SYMBOL("access");
static long ouro_outcome(long result) { return result == -1 ? -*ouro_errno() : result; }
#define ouro_sys_write(file, bytes, size) ouro_outcome(ouro_libc_write(file, bytes, size))
#define ouro_sys_open(path) ouro_outcome(ouro_libc_open(path, OURO_APPEND, 0666))
#define ouro_sys_open_to_read(path) ouro_libc_open(path, 0)
#define ouro_sys_read(file, bytes, size) ouro_libc_read(file, bytes, size)
#define ouro_sys_link(path, to, size) ouro_libc_readlink(path, to, size)
#define ouro_sys_close(file) ouro_libc_close(file)
#define ouro_sys_duplicate(file, least) ouro_libc_fcntl(file, OURO_DUPLICATE, least)
#define ouro_sys_size(file) ouro_libc_lseek(file, 0, 2)
#define ouro_sys_limit(kind, limit) ouro_libc_getrlimit(kind, limit)
#define ouro_sys_set_limit(kind, limit) ouro_libc_setrlimit(kind, limit)
#define ouro_sys_map(size) (long)ouro_libc_mmap(0, size, 3, OURO_FRESH, -1, 0)
#define ouro_sys_folder(path, size) (ouro_libc_getcwd(path, size) ? 0 : -1)
#define ouro_sys_pid() ouro_libc_getpid()
#define ouro_sys_signal_stack(stack) ouro_libc_sigaltstack(0, stack)
#define ouro_sys_touch(address) ouro_outcome(ouro_libc_access((const char *)(address), 0))
#endif

static ouro_u64 ouro_now(int clock) {
  ouro_time now = {0, 0};
  ouro_clock(clock, &now);
  return (ouro_u64)now.seconds * 1000000000 + (ouro_u64)now.nanoseconds;
}

static ouro_size ouro_length(const char *string) { return __builtin_strlen(string); }

/* Zeroed memory that lasts; null if there is no more. */
static OURO_APART void *ouro_allocate(ouro_size size) {
  ouro_size used = OURO_ADD(ouro_process.arena_used, size = (size + 7) / 8 * 8);
  return used > OURO_ARENA_BYTES ? 0 : (char *)ouro_process.buckets + used - size;
}

int ouro_has_threads(void) {
#ifdef __ELF__
  if (&ouro_is_alone && !ouro_is_alone) return 1;
#endif
  return OURO_LOAD(ouro_process.threads) > 1;
}

/* A client request to Valgrind, which reads the rotations as a call. Without it this gives 0. */
enum { OURO_VALGRIND_RUNS = 0x1001, OURO_VALGRIND_SILENCE = 0x1801 };
static OURO_APART long ouro_valgrind(long request, long argument) {
  long answer = 0;
#if defined(__x86_64__) && defined(__LP64__)
  long words[6];
  words[0] = request;
  words[1] = argument;
  __asm__ __volatile__("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi;"
                       "xchgq %%rbx, %%rbx" : "+d"(answer) : "a"(words) : "cc", "memory");
#else
  (void)request, (void)argument;
#endif
  return answer;
}

/* Showing a value that is unset or freed is no error of the program's. These nest. */
#define OURO_HUSH() ouro_valgrind(OURO_VALGRIND_SILENCE, 1)
#define OURO_UNHUSH() ouro_valgrind(OURO_VALGRIND_SILENCE, -1)

static void ouro_forget_pages(ouro_text *text) {
  __builtin_memset(text->pages, 0, sizeof text->pages);
}

static OURO_APART int ouro_page_readable(ouro_text *text, ouro_address address) {
  ouro_address page = address & ~(ouro_address)(OURO_PAGE - 1);
  ouro_address here = (ouro_address)__builtin_frame_address(0);
  const ouro_link *top = &ouro_thread.ring[ouro_thread.depth % OURO_RING];
  ouro_address *known = &text->pages[page / OURO_PAGE % OURO_KNOWN_PAGES];
  long outcome;
  if (!page) return 0;
  if (page == *known) return 1;
  /* The live part of this stack and the program's constants need no system call. */
  if (address >= here && page <= top->stack_top && top->frame - here < 65536) return 1;
  if (address >= ouro_process.constants && address < ouro_process.constants_end) return 1;
  OURO_HUSH();
  outcome = ouro_sys_touch(address & ~(ouro_address)7);
  OURO_UNHUSH();
  if (outcome == -OURO_EFAULT) return 0;
  *known = page;
  return 1;
}

/* Whether an object can be read. Unless `wary`, the language's word is taken that it is mapped. */
int ouro_readable(ouro_text *text, ouro_address address, ouro_size size, int wary) {
  ouro_address at;
  if (address < OURO_PAGE || address + size < address) return 0;
  /* Of a large object only the first pages and the last are tried. */
  for (at = address; wary && at < address + size && at < address + 4 * OURO_PAGE;
       at = (at | (OURO_PAGE - 1)) + 1)
    if (!ouro_page_readable(text, at)) return 0;
  if (wary && at < address + size && !ouro_page_readable(text, address + size - 1)) return 0;
  return !OURO_HAS_ASAN || !ouro_poisoned((const void *)address, size);
}

/* Copies bytes that may be unset or in use by another thread, unseen by the sanitizers.
 * Without `to`, it only counts them. */
ouro_size ouro_peek(void *to, ouro_address from, ouro_size size, int to_nul) {
  ouro_size at;
  for (at = 0; at < size; at++) {
    char byte = ((const volatile char *)from)[at];
    if (!byte && to_nul) break;
    if (to) ((char *)to)[at] = byte;
  }
  return at;
}

#ifdef __ELF__
extern const char ouro_image[] __asm__("__ehdr_start")
    __attribute__((__weak__, __visibility__("hidden")));
#endif

/* Finds the loaded segment that holds string literals, from the module's 64-bit ELF headers. */
static void ouro_find_constants(void) {
#if defined(__ELF__) && defined(__LP64__)
  struct { unsigned kind, flags; ouro_u64 offset, address, physical, size; } segment;
  ouro_address image = (ouro_address)ouro_image, literal = (ouro_address)"", table = 0, shift = 0;
  unsigned short count = 0;
  if (!image) return;
  ouro_peek(&table, image + 32, sizeof table, 0);
  ouro_peek(&count, image + 56, sizeof count, 0);
  for (; count--; table += 56) {
    ouro_peek(&segment, image + table, sizeof segment, 0);
    if (segment.kind != 1) continue;
    if (!segment.offset) shift = image - segment.address;
    if (literal - (shift + segment.address) >= segment.size) continue;
    ouro_process.constants = shift + segment.address;
    ouro_process.constants_end = ouro_process.constants + segment.size;
  }
#endif
}
