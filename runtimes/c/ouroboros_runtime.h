/* Ouroboros runtime helper for C and C++: wrapped functions record their calls through it.
 * `ouroboros unwrap` removes it with the last wrapped file of its folder.
 *
 * It includes no system header, so the including file keeps its own feature macros and names.
 * Everything shared is a weak symbol, so any number of translation units make one recorder.
 * It takes no lock and does not call malloc, so it works in signal handlers and after fork. */
#ifndef OUROBOROS_RUNTIME_H
#define OUROBOROS_RUNTIME_H
#ifndef OUROBOROS_LINT
#pragma GCC system_header
#endif
/* The program's macros are set aside from here. */
#if !defined(__GNUC__) || !(defined(__linux__) || defined(__APPLE__))
#error "Wrapped C and C++ need gcc or clang on Linux or macOS. Run `ouroboros unwrap` first."
#endif

#pragma pack(push, 8)
#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

#define OURO_SHARED __attribute__((__weak__, __visibility__("default")))
/* Inlining would cost every translation unit build time, and add up buffers on the stack. */
#define OURO_APART __attribute__((__noinline__))
#define OURO_QUOTE(x) #x
#define OURO_EXPAND(x) OURO_QUOTE(x)
#define OURO_SYMBOL(name) __asm__(OURO_EXPAND(__USER_LABEL_PREFIX__) name)
#define OURO_LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define OURO_STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define OURO_ADD(place, value) __atomic_add_fetch(&(place), value, __ATOMIC_RELAXED)
#define OURO_SWAP(place, old, value) __sync_bool_compare_and_swap(&(place), old, value)

#ifdef __clang__
#define OURO_UNCHECKED \
  __attribute__((__noinline__, __no_sanitize__("address", "hwaddress", "thread", "memory")))
#if __has_feature(address_sanitizer)
#define OURO_ASAN
#endif
#else
#define OURO_UNCHECKED \
  __attribute__((__noinline__, __no_sanitize_address__, __no_sanitize_thread__))
#ifdef __SANITIZE_ADDRESS__
#define OURO_ASAN
#endif
#endif

/* ---- Types and state ---------------------------------------------------------------------- */

typedef __UINT64_TYPE__ ouro_u64;
typedef ouro_u64 ouro_counter __attribute__((__aligned__(8)));
typedef __SIZE_TYPE__ ouro_size;
typedef __UINTPTR_TYPE__ ouro_address;

enum {
  OURO_RECORD_BYTES = 4095,
  OURO_VALUE_CHARS = 200,
  OURO_VALUE_BYTES = 4 * OURO_VALUE_CHARS + 8,
  OURO_PAGE = 4096,
  OURO_RING = 64,
  OURO_BUCKETS = 16384,
  OURO_ARENA_BYTES = 16 << 20
};
enum { OURO_UNRECORDED, OURO_COUNTED, OURO_WRITTEN };

/* A record being written. */
typedef struct ouro_text {
  char *at, *end;
  char *last;        /* where the value's last character begins; a cut replaces it */
  ouro_size room;    /* characters that the value may still take */
  int cut, full;     /* the value, or the whole record, takes no more */
  int wary;          /* objects may be dead or not yet built */
  ouro_address page; /* known to be readable */
} ouro_text;

/* An argument or result. A list of them ends with a null `show`. */
typedef struct ouro_value {
  void (*show)(ouro_text *, const struct ouro_value *);
  ouro_u64 bits;
  const char *type;
} ouro_value;
typedef void ouro_renderer(ouro_text *, const ouro_value *);

/* One a function and process, whichever translation units hold its code. Its name follows it. */
typedef struct ouro_function {
  struct ouro_function *next;
  ouro_counter ref, calls;
  ouro_u64 secrets; /* a bit for each masked parameter */
  ouro_size name_size;
  int announced, ended;
} ouro_function;

/* What a callee knows of its caller. It is a copy, because longjmp leaves frames behind. */
typedef struct ouro_link {
  struct ouro_call *call;
  ouro_address frame, resume, stack_top;
  ouro_u64 tag, serial; /* the id; a serial of 0 is no call */
  unsigned depth;
  int written;
} ouro_link;

/* A call under way, in the frame of the wrapped function. */
typedef struct ouro_call {
  ouro_link parent;
  struct ouro_call *child;
  ouro_function *function;
  const ouro_value *args; /* null if only names and times are recorded */
  ouro_value result;
  ouro_u64 tag, serial, start;
  int state, raised;
} ouro_call;

typedef struct ouro_thread_state {
  ouro_link ring[OURO_RING]; /* the innermost calls, by depth */
  unsigned depth, number;
  int muted;
} ouro_thread_state;

typedef struct ouro_process_state {
  int claimed, ready, stopped, stack_grown;
  int descriptor; /* plus one */
  unsigned pid, threads;
  ouro_counter tag, serial, bytes, max_calls, max_bytes, system_max_bytes;
  ouro_address constants, constants_end;
  ouro_function **buckets; /* the start of the arena */
  ouro_size arena_used;
  char secrets[1024], path[4096];
} ouro_process_state;

OURO_SHARED ouro_process_state ouro_process;
OURO_SHARED __thread ouro_thread_state ouro_thread;

/* ---- The system --------------------------------------------------------------------------- */

typedef struct ouro_time { long seconds, nanoseconds; } ouro_time;
typedef struct ouro_limit { unsigned long current, most; } ouro_limit;
enum { OURO_EINTR = 4, OURO_EBADF = 9, OURO_EFAULT = 14, OURO_FILE_LIMIT = 1, OURO_STACK_LIMIT = 3 };

/* OURO_STEADY: the monotonic clock. OURO_DUPLICATE: F_DUPFD_CLOEXEC. OURO_FRESH: a private,
 * anonymous mapping. OURO_APPEND: O_WRONLY, O_CREAT, O_APPEND, O_NOCTTY, O_NONBLOCK, O_CLOEXEC. */
#ifdef __APPLE__
enum { OURO_STEADY = 8, OURO_APPEND = 0x102020d, OURO_DUPLICATE = 67, OURO_FRESH = 0x1002 };
typedef struct ouro_signal_stack { void *base; ouro_size size; int flags; } ouro_signal_stack;
#define OURO_PLAIN "$NOCANCEL"
int *ouro_errno(void) OURO_SYMBOL("__error");
#else
enum { OURO_STEADY = 1, OURO_APPEND = 0x80d41, OURO_DUPLICATE = 1030, OURO_FRESH = 0x4022 };
typedef struct ouro_signal_stack { void *base; int flags; ouro_size size; } ouro_signal_stack;
#define OURO_PLAIN ""
int *ouro_errno(void) OURO_SYMBOL("__errno_location");
#endif
int ouro_clock(int, ouro_time *) OURO_SYMBOL("clock_gettime");
char *ouro_getenv(const char *) OURO_SYMBOL("getenv");
int ouro_atfork(void (*)(void), void (*)(void), void (*)(void)) OURO_SYMBOL("pthread_atfork");
#ifdef OURO_ASAN
void *ouro_poisoned(const void *, ouro_size) OURO_SYMBOL("__asan_region_is_poisoned");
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

/* ---- Reading the program's memory without a fault ----------------------------------------- */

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

static OURO_APART int ouro_page_readable(ouro_text *text, ouro_address address) {
  ouro_address page = address & ~(ouro_address)(OURO_PAGE - 1);
  ouro_address here = (ouro_address)__builtin_frame_address(0);
  const ouro_link *top = &ouro_thread.ring[ouro_thread.depth % OURO_RING];
  long outcome;
  if (!page) return 0;
  if (page == text->page) return 1;
  /* The live part of this stack and the program's constants need no system call. */
  if (address >= here && page <= top->stack_top && top->frame - here < 65536) return 1;
  if (address >= ouro_process.constants && address < ouro_process.constants_end) return 1;
  OURO_HUSH();
  outcome = ouro_sys_touch(address & ~(ouro_address)7);
  OURO_UNHUSH();
  if (outcome == -OURO_EFAULT) return 0;
  text->page = page;
  return 1;
}

/* Whether an object can be read. Unless `wary`, the language's word is taken that it is mapped. */
OURO_SHARED int ouro_readable(ouro_text *text, ouro_address address, ouro_size size, int wary);
int ouro_readable(ouro_text *text, ouro_address address, ouro_size size, int wary) {
  if (address < OURO_PAGE) return 0;
  if (wary && !(ouro_page_readable(text, address) && ouro_page_readable(text, address + size - 1)))
    return 0;
#ifdef OURO_ASAN
  if (ouro_poisoned((const void *)address, size)) return 0;
#endif
  return 1;
}

/* Copies bytes that may be unset or in use by another thread, unseen by the sanitizers. */
OURO_SHARED OURO_UNCHECKED ouro_size ouro_peek(void *to, ouro_address from, ouro_size size,
                                               int to_nul);
ouro_size ouro_peek(void *to, ouro_address from, ouro_size size, int to_nul) {
  ouro_size at;
  for (at = 0; at < size; at++) {
    char byte = ((const volatile char *)from)[at];
    if (!byte && to_nul) break;
    ((char *)to)[at] = byte;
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

/* ---- Text --------------------------------------------------------------------------------- */

#define OURO_COPY(at, literal) ouro_copy(at, literal, sizeof literal - 1)
#define OURO_PUT(text, literal) ouro_put(text, literal, sizeof literal - 1)

static __inline__ char *ouro_copy(char *at, const void *bytes, ouro_size size) {
  __builtin_memcpy(at, bytes, size);
  return at + size;
}

static char *ouro_digits(char *at, ouro_u64 number, int width) {
  int place;
  for (place = width; place--; number /= 10) at[place] = (char)('0' + number % 10);
  return at + width;
}

static OURO_APART char *ouro_number(char *at, ouro_u64 number) {
  int width = 1;
  ouro_u64 rest;
  for (rest = number; rest >= 10; rest /= 10) width++;
  return ouro_digits(at, number, width);
}

OURO_SHARED void ouro_begin_text(ouro_text *text, char *at, char *end);
void ouro_begin_text(ouro_text *text, char *at, char *end) {
  text->at = text->last = at;
  text->end = end - 3;
  text->room = OURO_VALUE_CHARS;
  text->cut = text->full = text->wary = 0;
  text->page = 0;
}

/* Adds one character, which takes `size` bytes in JSON. */
static OURO_APART void ouro_put_one(ouro_text *text, const char *bytes, ouro_size size) {
  if (text->cut) return;
  if (text->room && text->at + size <= text->end) {
    text->last = text->at;
    text->room--;
    while (size--) *text->at++ = *bytes++;
    return;
  }
  text->cut = 1;
  text->full = text->room != 0;
  text->at = OURO_COPY(text->full ? text->at : text->last, "\342\200\246");
}

/* Adds ASCII that needs no escape. */
OURO_SHARED void ouro_put(ouro_text *text, const char *bytes, ouro_size size);
void ouro_put(ouro_text *text, const char *bytes, ouro_size size) {
  if (size && !text->cut && size <= text->room && text->at + size <= text->end) {
    text->at = ouro_copy(text->at, bytes, size);
    text->last = text->at - 1;
    text->room -= size;
  } else {
    while (size-- && !text->cut) ouro_put_one(text, bytes++, 1);
  }
}

OURO_SHARED void ouro_put_ellipsis(ouro_text *text);
void ouro_put_ellipsis(ouro_text *text) { ouro_put_one(text, "\342\200\246", 3); }

/* The size of the well-formed UTF-8 character of two bytes or more at `at`, or 0. */
static ouro_size ouro_utf8_size(const unsigned char *at, ouro_size left) {
  ouro_size size = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2, next;
  if (at[0] < 0xc2 || at[0] > 0xf4 || size > left) return 0;
  if (at[1] < (at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80)) return 0;
  if (at[1] > (at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf)) return 0;
  for (next = 2; next < size; next++)
    if ((at[next] & 0xc0) != 0x80) return 0;
  return size;
}

/* Adds any bytes, escaped as between `quote`s (0 for none). Tells whether they looked like text. */
OURO_SHARED int ouro_put_bytes(ouro_text *text, const char *bytes, ouro_size size, char quote);
int ouro_put_bytes(ouro_text *text, const char *bytes, ouro_size size, char quote) {
  const unsigned char *at = (const unsigned char *)bytes, *end = at + size, *run;
  int textual = 1;
  while (at < end && !text->cut) {
    ouro_size wide;
    for (run = at; at < end && *at >= ' ' && *at < 127 && *at != '"' && *at != '\\';) at++;
    ouro_put(text, (const char *)run, (ouro_size)(at - run));
    if (at == end) break;
    wide = ouro_utf8_size(at, (ouro_size)(end - at));
    if (wide) {
      ouro_put_one(text, (const char *)at, wide);
      at += wide;
      continue;
    }
    if (*at == '"' ? quote == '"' : *at != '\\' || quote) ouro_put_one(text, "\\\\", 2);
    if (*at == '"' || *at == '\\') {
      ouro_put_one(text, *at == '"' ? "\\\"" : "\\\\", 2);
    } else if (*at == '\n' || *at == '\t' || *at == '\r') {
      ouro_put_one(text, *at == '\n' ? "n" : *at == '\t' ? "t" : "r", 1);
    } else {
      OURO_PUT(text, "x");
      ouro_put_one(text, &"0123456789abcdef"[*at >> 4], 1);
      ouro_put_one(text, &"0123456789abcdef"[*at & 15], 1);
      textual &= *at == 27;
    }
    at++;
  }
  return textual;
}

/* Adds a quoted string of the program's: `size` bytes, or if that is -1 those before a NUL.
 * Tells whether it was whole and looked like text. */
OURO_SHARED int ouro_put_string(ouro_text *text, ouro_address from, ouro_size size, int wary);
int ouro_put_string(ouro_text *text, ouro_address from, ouro_size size, int wary) {
  char bytes[OURO_VALUE_BYTES];
  ouro_size got = 0, most = size < sizeof bytes ? size : sizeof bytes;
  int ended = !size, textual = 1;
  OURO_HUSH();
  while (!ended && got < most && ouro_readable(text, from + got, 1, wary)) {
    ouro_size step = OURO_PAGE - (from + got) % OURO_PAGE, taken;
#ifdef OURO_ASAN
    step = 1;
#endif
    if (step > most - got) step = most - got;
    taken = ouro_peek(bytes + got, from + got, step, size == (ouro_size)-1);
    got += taken;
    ended = taken < step || got == size;
  }
  if (!ended && !got) {
    OURO_PUT(text, "<not captured>");
  } else {
    ouro_put_one(text, "\\\"", 2);
    textual = ouro_put_bytes(text, bytes, got, '"');
    if (ended) ouro_put_one(text, "\\\"", 2);
    else ouro_put_ellipsis(text);
  }
  OURO_UNHUSH();
  return textual;
}

/* ---- Real numbers: the shortest digits that read back the same ---------------------------- */
/* In whole numbers only, because printf depends on the locale and arithmetic sets fenv flags. */

typedef struct ouro_big { int size; unsigned limbs[36]; } ouro_big;

static OURO_APART void ouro_big_set(ouro_big *big, ouro_u64 value, int shift) {
  for (big->size = 0; shift >= 32; shift -= 32) big->limbs[big->size++] = 0;
  big->limbs[big->size++] = (unsigned)(value << shift);
  for (value >>= 32 - shift; value; value >>= 32) big->limbs[big->size++] = (unsigned)value;
}

static OURO_APART void ouro_big_tenfold(ouro_big *big) {
  ouro_u64 carry = 0;
  int at;
  for (at = 0; at < big->size; at++, carry >>= 32)
    big->limbs[at] = (unsigned)(carry += (ouro_u64)big->limbs[at] * 10);
  if (carry) big->limbs[big->size++] = (unsigned)carry;
}

static __INT64_TYPE__ ouro_limb(const ouro_big *big, int at) {
  return at < big->size ? big->limbs[at] : 0;
}

/* The sign of a + times * b - c, where `times` is 0 or 1. */
static OURO_APART int ouro_big_compare(const ouro_big *a, int times, const ouro_big *b,
                                       const ouro_big *c) {
  __INT64_TYPE__ lead = 0;
  int at = a->size > c->size ? a->size : c->size;
  if (times && b->size > at) at = b->size;
  while (at-- && lead > -2 && lead < 1)
    lead = lead * 65536 * 65536 + ouro_limb(a, at) + times * ouro_limb(b, at) - ouro_limb(c, at);
  return lead > 0 ? 1 : lead < 0 ? -1 : 0;
}

static void ouro_big_subtract(ouro_big *from, const ouro_big *taken) {
  __INT64_TYPE__ carry = 0;
  int at;
  for (at = 0; at < from->size; at++, carry = carry < 0 ? -1 : 0)
    from->limbs[at] = (unsigned)(carry += ouro_limb(from, at) - ouro_limb(taken, at));
}

/* Steele and White's method, for mantissa * 2^power. The number is 0.DIGITS * 10^point. */
static int ouro_shortest(char *digits, int *point, ouro_u64 mantissa, int power, int lopsided) {
  ouro_big rest, unit, above, below;
  int up = power > 0 ? power : 0, count = 0, low, high, digit;
  int even = !(mantissa & 1); /* then a tie reads back as this number too */
  ouro_big_set(&rest, mantissa, up + 2);
  ouro_big_set(&unit, 1, up - power + 2);
  ouro_big_set(&above, 2, up);
  ouro_big_set(&below, lopsided ? 1 : 2, up);
  for (*point = 0; ouro_big_compare(&rest, 1, &above, &unit) + even > 0; ++*point)
    ouro_big_tenfold(&unit);
  do {
    ouro_big_tenfold(&rest);
    ouro_big_tenfold(&above);
    ouro_big_tenfold(&below);
    for (digit = 0; ouro_big_compare(&rest, 0, &rest, &unit) >= 0; digit++)
      ouro_big_subtract(&rest, &unit);
    low = ouro_big_compare(&rest, 0, &rest, &below) - even < 0;
    high = ouro_big_compare(&rest, 1, &above, &unit) + even > 0;
    if (high && (!low || ouro_big_compare(&rest, 1, &rest, &unit) + (digit & 1) > 0)) digit++;
    if (digit || count) digits[count++] = (char)('0' + digit);
    else --*point;
  } while (!low && !high);
  return count;
}

/* Adds the double with these bits, which came from a type with `precision` bits of mantissa. */
static void ouro_put_real(ouro_text *text, ouro_u64 bits, int precision) {
  char digits[24], shown[48], *at = shown;
  ouro_u64 one = (ouro_u64)1 << 52, fraction = bits & (one - 1);
  int power = (int)(bits >> 52 & 2047), count = 0, point = 1, lead, place;
  if (bits >> 63 && !(power == 2047 && fraction)) OURO_PUT(text, "-");
  if (power == 2047) {
    ouro_put(text, fraction ? "nan" : "inf", 3);
    return;
  }
  if (power || fraction)
    count = ouro_shortest(digits, &point, (power ? one | fraction : fraction) >> (53 - precision),
                          (power ? power : 1) - 1022 - precision, power > 1 && !fraction);
  lead = point > 16 || point < -3 ? 1 : point;
  for (place = lead > 0 ? 0 : lead - 1; place < count || place < lead + (lead == point); place++) {
    if (place == lead) *at++ = '.';
    *at++ = place >= 0 && place < count ? digits[place] : (char)'0';
  }
  if (lead != point) {
    at = ouro_copy(at, point > 0 ? "e+" : "e-", 2);
    at = ouro_number(at, (ouro_u64)(point > 0 ? point - 1 : 1 - point));
  }
  ouro_put(text, shown, (ouro_size)(at - shown));
}

/* ---- Values ------------------------------------------------------------------------------- */

#define OURO_SHOW(name)                                     \
  OURO_SHARED void name(ouro_text *, const ouro_value *); \
  void name(ouro_text *text, const ouro_value *value __attribute__((__unused__)))

OURO_SHOW(ouro_show_void) { OURO_PUT(text, "void"); }
OURO_SHOW(ouro_show_unread) { OURO_PUT(text, "<not captured>"); }
OURO_SHOW(ouro_show_float) { ouro_put_real(text, value->bits, 24); }
OURO_SHOW(ouro_show_double) { ouro_put_real(text, value->bits, 53); }
OURO_SHOW(ouro_show_bool) { ouro_put(text, value->bits ? "true" : "false", value->bits ? 4 : 5); }

OURO_SHOW(ouro_show_unsigned) {
  char digits[20];
  ouro_put(text, digits, (ouro_size)(ouro_number(digits, value->bits) - digits));
}

OURO_SHOW(ouro_show_signed) {
  char digits[21] = "-";
  int negative = (int)(value->bits >> 63);
  char *end = ouro_number(digits + negative, negative ? ~value->bits + 1 : value->bits);
  ouro_put(text, digits, (ouro_size)(end - digits));
}

OURO_SHOW(ouro_show_char) {
  char letter = (char)value->bits;
  OURO_PUT(text, "'");
  ouro_put_bytes(text, &letter, 1, '\'');
  OURO_PUT(text, "'");
}

OURO_SHOW(ouro_show_type) {
  OURO_PUT(text, "<");
  ouro_put_bytes(text, value->type, ouro_length(value->type), 0);
  OURO_PUT(text, ">");
}

/* No address is shown, so that two runs compare. */
OURO_SHOW(ouro_show_pointer) {
  if (value->bits) ouro_show_type(text, value);
  else OURO_PUT(text, "NULL");
}

OURO_SHOW(ouro_show_string) {
  if (value->bits) ouro_put_string(text, (ouro_address)value->bits, (ouro_size)-1, 1);
  else OURO_PUT(text, "NULL");
}

/* A `char *` is often a buffer that is yet to be filled. */
OURO_SHOW(ouro_show_buffer) {
  ouro_text before = *text;
  if (!value->bits) {
    OURO_PUT(text, "NULL");
  } else if (!ouro_put_string(text, (ouro_address)value->bits, (ouro_size)-1, 1)) {
    *text = before;
    OURO_PUT(text, "<char *>");
  }
}

/* ---- Secrets ------------------------------------------------------------------------------ */

/* Copies a name in lower case, without `_`, `-` and spaces, and with a NUL after it. */
static OURO_APART void ouro_fold(char *to, ouro_size room, const char *name, ouro_size size) {
  for (; size-- && room > 1; name++) {
    if (*name == '_' || *name == '-' || *name == ' ' || !*name) continue;
    *to++ = *name >= 'A' && *name <= 'Z' ? (char)(*name + 32) : *name;
    room--;
  }
  *to = 0;
}

OURO_SHARED int ouro_is_secret(const char *name, ouro_size size);
int ouro_is_secret(const char *name, ouro_size size) {
  char folded[256];
  const char *word = ouro_process.secrets, *at;
  ouro_size length, same;
  ouro_fold(folded, sizeof folded, name, size);
  for (; *word; word += length + (word[length] == ',')) {
    for (length = 0; word[length] && word[length] != ',';) length++;
    for (at = folded; *at && length; at++) {
      for (same = 0; same < length && at[same] == word[same];) same++;
      if (same == length) return 1;
    }
  }
  return 0;
}

/* A bit for each secret among "a,b,*rest". The last name stands for all later values too. */
static ouro_u64 ouro_secret_parameters(const char *names) {
  ouro_u64 secrets = 0, bit = 1;
  ouro_size size;
  for (; *names; names += size + (names[size] == ',')) {
    for (size = 0; names[size] && names[size] != ',';) size++;
    if (ouro_is_secret(names, size)) secrets |= names[size] ? bit : ~(bit - 1);
    if (!(bit >> 63)) bit <<= 1;
  }
  return secrets;
}

/* ---- The trace file ----------------------------------------------------------------------- */

static OURO_APART long ouro_append(int file, const char *record, const char *end) {
  ouro_size size = (ouro_size)(end - record);
  long outcome;
  /* A write past `ulimit -f` would kill the program. */
  if (ouro_process.system_max_bytes &&
      (ouro_u64)ouro_sys_size(file) + size > ouro_process.system_max_bytes)
    return 0;
  do outcome = ouro_sys_write(file, record, size);
  while (outcome == -OURO_EINTR);
  return outcome;
}

static OURO_APART void ouro_check_size(int file) {
  char record[80], *at = record;
  long size = ouro_sys_size(file);
  if (!ouro_process.max_bytes || size < 0 || (ouro_u64)size < ouro_process.max_bytes) return;
  if (!OURO_SWAP(ouro_process.stopped, 0, 1)) return;
  at = ouro_copy(OURO_COPY(at, "{\"p\":\"limit\",\"pr\":\""), &ouro_process.tag, 8);
  at = ouro_number(OURO_COPY(at, "\",\"bytes\":"), ouro_process.max_bytes);
  ouro_append(file, record, OURO_COPY(at, "}\n"));
}

static OURO_APART int ouro_open(void) {
  int file = (int)ouro_sys_open(ouro_process.path), least, moved = -1;
  if (file < 0) return -1;
  /* A high number leaves the program's own descriptors as they were, and if the program closes
   * ours, no file of its own is likely to take the number and get our records. */
  for (least = 1000; least && moved < 0; least /= 5) moved = (int)ouro_sys_duplicate(file, least);
  ouro_sys_close(file);
  if (moved < 0) return -1;
  if (OURO_SWAP(ouro_process.descriptor, 0, moved + 1)) ouro_check_size(moved);
  else ouro_sys_close(moved);
  return OURO_LOAD(ouro_process.descriptor) - 1;
}

static int ouro_descriptor(void) {
  int file = OURO_LOAD(ouro_process.descriptor) - 1;
  return file < 0 ? ouro_open() : file;
}

static OURO_APART void ouro_write(const char *record, const char *end) {
  ouro_u64 size = (ouro_u64)(end - record);
  long outcome = -OURO_EBADF;
  int file = -1, tries;
  for (tries = 0; tries < 2 && outcome == -OURO_EBADF; tries++) {
    if (tries) (void)OURO_SWAP(ouro_process.descriptor, file + 1, 0);
    if ((file = ouro_descriptor()) < 0) return;
    outcome = ouro_append(file, record, end);
  }
  OURO_HUSH(); /* To Valgrind, the size of an unset value is unset too. */
  if (OURO_ADD(ouro_process.bytes, size) % 65536 < size) ouro_check_size(file);
  OURO_UNHUSH();
}

/* ---- Records ------------------------------------------------------------------------------ */

/* A site is "ref\0name\0file\0line\0parameters", with the name and file escaped for JSON. */
static OURO_APART const char *ouro_field(const char *site, int index) {
  while (index--) site += ouro_length(site) + 1;
  return site;
}

static OURO_APART char *ouro_name(char *at, const ouro_function *function) {
  return ouro_copy(OURO_COPY(at, "\",\"fn\":\""), function + 1, function->name_size);
}

static char *ouro_id(char *at, ouro_u64 tag, ouro_u64 serial) {
  return ouro_number(OURO_COPY(ouro_copy(at, &tag, 8), "-"), serial);
}

static char *ouro_timestamp(char *at, ouro_u64 nanoseconds) {
  ouro_u64 seconds = nanoseconds / 1000000000;
  /* Days since 1 March of the year 0, so that a leap day ends its year. */
  unsigned days = (unsigned)(seconds / 86400) + 719468, time = (unsigned)(seconds % 86400);
  unsigned century = (4 * days + 3) / 146097, in_century = (4 * days + 3) % 146097 / 4;
  unsigned year = (4 * in_century + 3) / 1461, in_year = (4 * in_century + 3) % 1461 / 4;
  unsigned month = (5 * in_year + 2) / 153;
  at = ouro_digits(at, 100 * century + year + (month > 9), 4);
  at = ouro_digits(OURO_COPY(at, "-"), (month + 2) % 12 + 1, 2);
  at = ouro_digits(OURO_COPY(at, "-"), (5 * in_year + 2) % 153 / 5 + 1, 2);
  at = ouro_digits(OURO_COPY(at, "T"), time / 3600, 2);
  at = ouro_digits(OURO_COPY(at, ":"), time / 60 % 60, 2);
  at = ouro_digits(OURO_COPY(at, ":"), time % 60, 2);
  at = ouro_digits(OURO_COPY(at, "."), nanoseconds % 1000000000 / 1000, 6);
  return OURO_COPY(at, "Z");
}

static OURO_APART void ouro_write_function(ouro_function *function, const char *site, int minimal) {
  char record[OURO_RECORD_BYTES], *at = record;
  const char *file = ouro_field(site, 2), *line = ouro_field(site, 3), *name = ouro_field(site, 4);
  at = ouro_name(ouro_copy(OURO_COPY(at, "{\"p\":\"fn\",\"f\":\""), site, 8), function);
  at = ouro_copy(OURO_COPY(at, "\",\"file\":\""), file, ouro_length(file));
  at = ouro_copy(OURO_COPY(at, "\",\"line\":"), line, ouro_length(line));
  at = OURO_COPY(at, ",\"params\":[");
  if (*name) {
    for (*at++ = '"'; *name; name++)
      at = *name == ',' ? OURO_COPY(at, "\",\"") : ouro_copy(at, name, 1);
    *at++ = '"';
  }
  ouro_write(record, minimal ? OURO_COPY(at, "],\"min\":true}\n") : OURO_COPY(at, "]}\n"));
  OURO_STORE(function->announced, 1);
}

static OURO_APART void ouro_write_count(const ouro_function *function, ouro_u64 count, int end) {
  char record[OURO_RECORD_BYTES], *at = record;
  at = ouro_copy(OURO_COPY(at, "{\"p\":\"count\",\"pr\":\""), &ouro_process.tag, 8);
  at = ouro_copy(OURO_COPY(ouro_name(at, function), "\",\"f\":\""), &function->ref, 8);
  at = ouro_number(OURO_COPY(at, "\",\"n\":"), count);
  ouro_write(record, end ? OURO_COPY(at, ",\"end\":true}\n") : OURO_COPY(at, "}\n"));
}

static void ouro_put_arguments(ouro_text *text, const ouro_call *call) {
  const ouro_value *value;
  ouro_u64 bit = 1;
  for (value = call->args; value && value->show && !text->full; value++) {
    text->cut = 0;
    text->room = 2;
    if (value != call->args) OURO_PUT(text, ", ");
    text->room = OURO_VALUE_CHARS;
    if (call->function->secrets & bit) OURO_PUT(text, "<masked>");
    else value->show(text, value);
    if (!(bit >> 63)) bit <<= 1;
  }
}

static OURO_APART void ouro_write_entry(ouro_call *call, int late) {
  char record[OURO_RECORD_BYTES], *at = record;
  ouro_u64 time = ouro_now(0) - (late ? ouro_now(OURO_STEADY) - call->start : 0);
  ouro_text text;
  call->state = OURO_WRITTEN;
  at = ouro_timestamp(OURO_COPY(at, "{\"p\":\"in\",\"t\":\""), time);
  at = ouro_id(OURO_COPY(at, "\",\"id\":\""), call->tag, call->serial);
  if (call->parent.serial)
    at = ouro_id(OURO_COPY(at, "\",\"pa\":\""), call->parent.tag, call->parent.serial);
  at = ouro_number(OURO_COPY(at, "\",\"th\":\""), ouro_process.pid);
  at = ouro_name(ouro_number(OURO_COPY(at, "."), ouro_thread.number), call->function);
  at = ouro_copy(OURO_COPY(at, "\",\"f\":\""), &call->function->ref, 8);
  ouro_begin_text(&text, OURO_COPY(at, "\",\"a\":\""), record + sizeof record - 32);
  text.wary = late;
  OURO_HUSH();
  ouro_put_arguments(&text, call);
  at = OURO_COPY(text.at, "\",\"k\":\"\"");
  ouro_write(record, late ? OURO_COPY(at, ",\"late\":true}\n") : OURO_COPY(at, "}\n"));
  OURO_UNHUSH();
}

static OURO_APART void ouro_write_exit(const ouro_call *call, ouro_u64 duration) {
  char record[2048], *at = record;
  ouro_text text;
  at = ouro_id(OURO_COPY(at, "{\"p\":\"out\",\"id\":\""), call->tag, call->serial);
  at = ouro_copy(ouro_name(at, call->function), call->raised ? "\",\"x\":\"" : "\",\"r\":\"", 7);
  ouro_begin_text(&text, at, record + sizeof record - 48);
  OURO_HUSH();
  if (call->args || call->raised) call->result.show(&text, &call->result);
  at = ouro_number(OURO_COPY(text.at, "\",\"d\":"), duration / 1000000000);
  at = ouro_digits(OURO_COPY(at, "."), duration % 1000000000, 9);
  ouro_write(record, OURO_COPY(at, "}\n"));
  OURO_UNHUSH();
}

/* Writes the entries of the call at `link` and its callers, where they were only counted. */
static OURO_APART void ouro_reveal(ouro_link *link) {
  ouro_call *outermost = 0;
  ouro_text probe;
  probe.page = 0;
  for (; link->serial && !link->written; link = &outermost->parent) {
    ouro_u64 serial = 0;
    if (ouro_readable(&probe, (ouro_address)link->call, sizeof *link->call, 1))
      ouro_peek(&serial, (ouro_address)&link->call->serial, sizeof serial, 0);
    if (serial != link->serial) link->serial = 0;
    if (!link->serial || link->call->state == OURO_WRITTEN) break;
    link->call->child = outermost;
    outermost = link->call;
  }
  for (; outermost; outermost = outermost->child)
    if (outermost->state == OURO_COUNTED) ouro_write_entry(outermost, 1);
}

/* ---- The process -------------------------------------------------------------------------- */

static OURO_APART void ouro_each_function(void (*visit)(ouro_function *)) {
  ouro_function *function;
  int bucket;
  for (bucket = 0; bucket < OURO_BUCKETS; bucket++)
    for (function = OURO_LOAD(ouro_process.buckets[bucket]); function; function = function->next)
      visit(function);
}

static ouro_function *ouro_function_of(const char *site) {
  ouro_function **bucket, *first, *function;
  ouro_u64 ref;
  ouro_size size, used;
  __builtin_memcpy(&ref, site, 8);
  bucket = &ouro_process.buckets[ref % 1000003 % OURO_BUCKETS];
  do {
    first = OURO_LOAD(*bucket);
    for (function = first; function; function = function->next)
      if (function->ref == ref) return function;
    size = sizeof *function + (ouro_length(site + 9) + 8) / 8 * 8;
    if ((used = OURO_ADD(ouro_process.arena_used, size)) > OURO_ARENA_BYTES) return 0;
    function = (ouro_function *)(void *)((char *)ouro_process.buckets + used - size);
    function->next = first;
    function->ref = ref;
    function->secrets = ouro_secret_parameters(ouro_field(site, 4));
    function->name_size = ouro_length(site + 9);
    ouro_copy((char *)(function + 1), site + 9, function->name_size);
  } while (!OURO_SWAP(*bucket, first, function));
  return function;
}

static OURO_APART void ouro_take_tag(void) {
  ouro_u64 seed = ouro_now(0) ^ (ouro_u64)(ouro_address)__builtin_frame_address(0) << 16;
  int at;
  ouro_process.pid = (unsigned)ouro_sys_pid();
  seed = seed % 2821109907443 + (ouro_u64)ouro_process.pid * 1743541808669;
  for (at = 0; at < 8; at++, seed /= 36)
    ((char *)&ouro_process.tag)[at] = "0123456789abcdefghijklmnopqrstuvwxyz"[seed % 36];
}

/* The child cannot write its parent's entries, and will name them as callers. */
static void ouro_before_fork(void) {
  int error = *ouro_errno();
  if (!OURO_LOAD(ouro_process.stopped))
    ouro_reveal(&ouro_thread.ring[ouro_thread.depth % OURO_RING]);
  *ouro_errno() = error;
}

static void ouro_forget(ouro_function *function) {
  function->calls = 0;
  function->announced = function->ended = 0;
}

static void ouro_in_child(void) {
  int file = ouro_process.descriptor - 1;
  ouro_take_tag();
  ouro_each_function(ouro_forget);
  if (file >= 0) ouro_check_size(file);
}

static OURO_APART ouro_u64 ouro_setting(const char *name, ouro_u64 usual) {
  const char *at = ouro_getenv(name);
  ouro_u64 number = 0;
  if (!at || !*at) return usual;
  for (; *at >= '0' && *at <= '9'; at++)
    if (!(number >> 60)) number = number * 10 + (ouro_u64)(*at - '0');
  return *at ? usual : number;
}

static void ouro_read_settings(void) {
  const char *path = ouro_getenv("OUROBOROS_DEBUG_INFO"), *words = ouro_getenv("OUROBOROS_SECRETS");
  char *at = ouro_process.path, *secrets = ouro_process.secrets;
  ouro_limit limit = {0, 0};
  if (!path || !*path) path = "debug.info";
  if (*path != '/' && ouro_sys_folder(at, sizeof ouro_process.path - 1) >= 0)
    at = OURO_COPY(at + ouro_length(at), "/");
  if (ouro_length(path) < sizeof ouro_process.path - (ouro_size)(at - ouro_process.path))
    ouro_copy(at, path, ouro_length(path) + 1);
  if (!words || !*words)
    words = "password,passwd,passphrase,secret,apikey,authorization,credential,privatekey,"
            "accesskey,accesstoken,authtoken,refreshtoken,sessiontoken";
  ouro_fold(secrets, sizeof ouro_process.secrets, words, ouro_length(words));
  if (secrets[0] == 'o' && secrets[1] == 'f' && secrets[2] == 'f' && !secrets[3]) secrets[0] = 0;
  ouro_process.max_calls = ouro_setting("OUROBOROS_MAX_CALLS", 0);
  ouro_process.max_bytes = ouro_setting("OUROBOROS_MAX_BYTES", 1073741824);
  if (ouro_sys_limit(OURO_FILE_LIMIT, &limit) == 0 && limit.current < (unsigned long)-1 / 2)
    ouro_process.system_max_bytes = limit.current ? limit.current : 1;
}

/* Runs before the program's own constructors, or at the first call if that is earlier. */
static OURO_APART __attribute__((__constructor__(101))) void ouro_start(void) {
  int error = *ouro_errno();
  long arena;
  if (!OURO_SWAP(ouro_process.claimed, 0, 1)) return;
  ouro_read_settings();
  ouro_take_tag();
  ouro_find_constants();
  arena = ouro_sys_map(OURO_ARENA_BYTES);
  if (arena % OURO_PAGE == 0) {
    ouro_process.buckets = (ouro_function **)arena;
    ouro_process.arena_used = OURO_BUCKETS * sizeof *ouro_process.buckets;
    ouro_atfork(ouro_before_fork, 0, ouro_in_child);
    OURO_STORE(ouro_process.ready, 1);
  }
  *ouro_errno() = error;
}

static void ouro_end_count(ouro_function *function) {
  ouro_u64 calls = OURO_LOAD(function->calls);
  if (calls > ouro_process.max_calls && OURO_SWAP(function->ended, 0, 1))
    ouro_write_count(function, calls - ouro_process.max_calls, 1);
}

static __attribute__((__destructor__(101))) void ouro_end(void) {
  if (OURO_LOAD(ouro_process.ready) && ouro_process.max_calls && !OURO_LOAD(ouro_process.stopped))
    ouro_each_function(ouro_end_count);
}

/* ---- Calls -------------------------------------------------------------------------------- */

/* Whether a longjmp has left the call at `link`. Inlined functions share a frame and a return
 * address with their caller, but not the place of their `ouro_call`. */
static int ouro_is_left(const ouro_link *link, const ouro_link *entered) {
  return link->frame == entered->frame
             ? link->resume != entered->resume || link->call == entered->call
             : link->frame < entered->frame;
}

/* The innermost call that is still under way; a serial of 0 if none is known. */
static void ouro_find_parent(ouro_link *parent, const ouro_link *entered) {
  unsigned depth = ouro_thread.depth;
  ouro_signal_stack stack = {0, 0, 0};
  *parent = ouro_thread.ring[depth % OURO_RING];
  if (!depth || !ouro_is_left(parent, entered)) return;
  /* Addresses on the stack of a signal handler tell nothing about those on the thread's. */
  if (ouro_sys_signal_stack(&stack) == 0 && stack.flags & 1 &&
      parent->frame - (ouro_address)stack.base >= stack.size)
    return;
  do *parent = ouro_thread.ring[--depth % OURO_RING];
  while (depth && parent->depth == depth && ouro_is_left(parent, entered));
  if (!depth || parent->depth != depth) parent->serial = parent->depth = 0;
}

/* A signal handler may enter and leave calls between any two of these steps. */
static void ouro_make_current(const ouro_link *link) {
  ouro_thread.ring[link->depth % OURO_RING] = *link;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  ouro_thread.depth = link->depth;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  ouro_thread.ring[link->depth % OURO_RING] = *link;
}

/* Wrapped frames are larger, so deep recursion that fitted the main thread's stack needs more. */
static OURO_APART void ouro_grow_stack(void) {
  ouro_limit limit = {0, 0};
  if (!OURO_SWAP(ouro_process.stack_grown, 0, 1)) return;
  if (ouro_sys_limit(OURO_STACK_LIMIT, &limit) != 0 || limit.current >= 1 << 28) return;
  limit.current = limit.current * 12 < limit.most ? limit.current * 12 : limit.most;
  ouro_sys_set_limit(OURO_STACK_LIMIT, &limit);
}

static void ouro_count(ouro_call *call, ouro_u64 count) {
  call->state = OURO_COUNTED;
  if (count % 4096 == 0) ouro_reveal(&call->parent);
  if (count == 1 || count % 4096 == 0 ||
      (OURO_LOAD(call->function->ended) && OURO_SWAP(call->function->ended, 1, 0)))
    ouro_write_count(call->function, count, 0);
}

/* Begins a call. `result` is what it shows if no return statement gives a value. */
OURO_SHARED int ouro_enter(ouro_call *call, const char *site, const ouro_value *args,
                           ouro_renderer *result, void *frame, void *resume);
int ouro_enter(ouro_call *call, const char *site, const ouro_value *args,
               ouro_renderer *result, void *frame, void *resume) {
  int *error = ouro_errno(), saved = *error;
  ouro_link link;
  ouro_u64 calls;
  call->state = OURO_UNRECORDED;
  call->raised = 0;
  call->args = args;
  call->result.show = result;
  if (!OURO_LOAD(ouro_process.ready)) ouro_start();
  if (OURO_LOAD(ouro_process.ready) && !ouro_thread.muted && ouro_descriptor() >= 0 &&
      !OURO_LOAD(ouro_process.stopped) && (call->function = ouro_function_of(site)) != 0) {
    if (!ouro_thread.number) ouro_thread.number = OURO_ADD(ouro_process.threads, 1);
    link.call = call;
    link.frame = link.stack_top = (ouro_address)frame;
    link.resume = (ouro_address)resume;
    link.tag = call->tag = ouro_process.tag;
    link.serial = call->serial = OURO_ADD(ouro_process.serial, 1);
    ouro_find_parent(&call->parent, &link);
    link.depth = call->parent.depth + 1;
    if (link.depth == 2048) ouro_grow_stack();
    if (call->parent.depth && call->parent.frame - link.frame < 65536)
      link.stack_top = call->parent.stack_top;
    if (!OURO_LOAD(call->function->announced)) ouro_write_function(call->function, site, !args);
    calls = ouro_process.max_calls ? OURO_ADD(call->function->calls, 1) : 0;
    link.written = calls <= ouro_process.max_calls;
    if (link.written) {
      if (!call->parent.written) ouro_reveal(&call->parent);
      ouro_write_entry(call, 0);
    } else {
      ouro_count(call, calls - ouro_process.max_calls);
    }
    call->start = ouro_now(OURO_STEADY);
    ouro_make_current(&link);
  }
  *error = saved;
  return 0;
}

OURO_SHARED void ouro_keep(ouro_call *call, ouro_renderer *show, ouro_u64 bits, const char *type);
void ouro_keep(ouro_call *call, ouro_renderer *show, ouro_u64 bits, const char *type) {
  call->result.show = show;
  call->result.bits = bits;
  call->result.type = type;
}

OURO_SHARED void ouro_leave(ouro_call *call);
void ouro_leave(ouro_call *call) {
  if (call->state == OURO_UNRECORDED) return;
  if ((call->state == OURO_WRITTEN || call->raised) && call->tag == ouro_process.tag) {
    ouro_u64 duration = ouro_now(OURO_STEADY) - call->start;
    int *error = ouro_errno(), saved = *error;
    if (call->state == OURO_COUNTED && !OURO_LOAD(ouro_process.stopped)) {
      ouro_reveal(&call->parent);
      if (call->state == OURO_COUNTED) ouro_write_entry(call, 1);
    }
    if (call->state == OURO_WRITTEN) ouro_write_exit(call, duration);
    *error = saved;
  }
  ouro_make_current(&call->parent);
  call->serial = 0;
}

/* ---- What wrapped code uses. ouroboros_runtime.hpp defines the same names for C++ ---------- */

#define OURO_SITE(ref, name, file, line, params) ref "\0" name "\0" file "\0" #line "\0" params
#define OURO_FRAME __builtin_frame_address(0), __builtin_return_address(0)
#define OURO_NO_ARGS
#define OURO_UNREAD {ouro_show_unread, 0, 0},

#pragma GCC visibility pop
#pragma pack(pop)
#ifdef __cplusplus
}
#include "ouroboros_runtime.hpp"
#else

/* Tests of an expression's type, which pick among expressions without evaluating the others. */
#define OURO_IF __builtin_choose_expr
#define OURO_IS(x, type) __builtin_types_compatible_p(__typeof__(x), type)
#define OURO_KIND(x, first, last) \
  (__builtin_classify_type(x) >= first && __builtin_classify_type(x) <= last)
#define OURO_WHOLE(x) OURO_IF(OURO_KIND(x, 1, 4), x, 0)
#define OURO_SHOW_OF(x)                                                                           \
  OURO_IF(OURO_KIND(x, 5, 5),                                                                     \
          OURO_IF(OURO_IS(x, const char *), ouro_show_string,                                     \
                  OURO_IF(OURO_IS(x, char *), ouro_show_buffer, ouro_show_pointer)),              \
  OURO_IF(OURO_KIND(x, 8, 8), OURO_IF(OURO_IS(x, float), ouro_show_float, ouro_show_double),      \
  OURO_IF(!OURO_KIND(x, 1, 4) || sizeof(OURO_WHOLE(x)) > 8, ouro_show_type,                       \
  OURO_IF(OURO_IS(x, _Bool), ouro_show_bool,                                                      \
  OURO_IF(OURO_IS(x, char), ouro_show_char,                                                       \
  OURO_IF((__typeof__(+OURO_WHOLE(x)))-1 < 1, ouro_show_signed, ouro_show_unsigned))))))
#define OURO_BITS_OF(x)                                                                           \
  OURO_IF(OURO_KIND(x, 5, 5), (ouro_u64)(ouro_address)OURO_IF(OURO_KIND(x, 5, 5), x, 0),          \
  OURO_IF(OURO_KIND(x, 8, 8), ((ouro_real){(double)OURO_IF(OURO_KIND(x, 8, 8), x, 0)}).ouro_bits, \
          (ouro_u64)OURO_WHOLE(x)))
typedef union ouro_real { double number; ouro_u64 ouro_bits; } ouro_real;

#define OURO_TYPED(x, type) {OURO_SHOW_OF(x), OURO_BITS_OF(x), type},
#define OURO_ARG(x) OURO_TYPED(x, "?")

#define OURO_RETURNS(...)                                      \
  __extension__ typedef __typeof__(__VA_ARGS__) ouro_result; \
  const char *const ouro_result_type __attribute__((__unused__)) = #__VA_ARGS__;
/* The type of a call that is never made, for a declaration that macros make unreadable. */
#define OURO_RETURNS_AS(call, type)                                       \
  _Pragma("GCC diagnostic push")                                          \
  _Pragma("GCC diagnostic ignored \"-Wdeprecated-declarations\"")         \
  _Pragma("GCC diagnostic ignored \"-Wformat\"")                          \
  _Pragma("GCC diagnostic ignored \"-Wformat-nonliteral\"")               \
  _Pragma("GCC diagnostic ignored \"-Wformat-security\"")                 \
  __extension__ typedef __typeof__(call) ouro_result;                     \
  _Pragma("GCC diagnostic pop")                                           \
  const char *const ouro_result_type __attribute__((__unused__)) = type;
#define OURO_RETURNS_UNKNOWN typedef int ouro_result;

/* Declarations only, so that the body may begin with its own. */
#define OURO_BEGIN(site, args, result)                          \
  ouro_call ouro_here __attribute__((__cleanup__(ouro_leave))); \
  int ouro_entered __attribute__((__unused__)) =                \
      ouro_enter(&ouro_here, site, args, result, OURO_FRAME);
#define OURO_ENTER(ref, name, file, line, params, ...)                 \
  __extension__ const ouro_value ouro_args[] = {__VA_ARGS__{0, 0, 0}}; \
  OURO_BEGIN(                                                          \
      OURO_SITE(ref, name, file, line, params), ouro_args,             \
      OURO_IF(__builtin_types_compatible_p(ouro_result, void), ouro_show_void, ouro_show_unread))
#define OURO_ENTER_MINIMAL(ref, name, file, line, params) \
  OURO_BEGIN(OURO_SITE(ref, name, file, line, params), 0, 0)

#define OURO_KEEP \
  ouro_keep(&ouro_here, OURO_SHOW_OF(ouro_kept), OURO_BITS_OF(ouro_kept), ouro_result_type);
#define OURO_RESULT __extension__({ ouro_result ouro_kept = (
#define OURO_END ); OURO_KEEP ouro_kept; })
#define OURO_NOTE(x) __extension__({ ouro_result ouro_kept = x; OURO_KEEP });
#define OURO_TRY
#define OURO_CATCH
#define OURO_SETTLE

#endif
/* The program's macros are back from here. */
#endif
