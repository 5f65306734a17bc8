/* What wrapped code and the recorder share. Wrapped code sees no more than this and the macros. */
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
#define OURO_UNUSED __attribute__((__unused__))

#ifdef __clang__
#define OURO_UNCHECKED \
  __attribute__((__noinline__, __no_sanitize__("address", "hwaddress", "thread", "memory", \
      "undefined")))
#if __has_feature(thread_sanitizer) || __has_feature(memory_sanitizer) || \
    __has_feature(hwaddress_sanitizer)
#define OURO_SHADOWED
#endif
#else
#define OURO_UNCHECKED \
  __attribute__((__noinline__, __no_sanitize_address__, __no_sanitize_thread__, \
      __no_sanitize_undefined__))
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_HWADDRESS__)
#define OURO_SHADOWED
#endif
#endif

/* Under `run` the recorder is compiled once, and each translation unit only assembles it. A
 * sanitizer that shadows every access has to see it compiled. */
#if defined(OURO_ASSEMBLY) && !defined(OURO_SHADOWED) && !defined(OURO_PREBUILT)
#define OURO_PREBUILT
__asm__(OURO_ASSEMBLY);
#endif
#ifdef OURO_PREBUILT
#define OURO_API __attribute__((__nothrow__))
#else
#define OURO_API OURO_SHARED
#endif

typedef __UINT64_TYPE__ ouro_u64;
typedef ouro_u64 ouro_counter __attribute__((__aligned__(8)));
typedef __SIZE_TYPE__ ouro_size;
typedef __UINTPTR_TYPE__ ouro_address;

enum { OURO_VALUE_BYTES = 4 * OURO_VALUE_CHARACTERS + 8, OURO_KNOWN_PAGES = 16 };
enum { OURO_UNRECORDED, OURO_COUNTED, OURO_WRITTEN };

/* A record being written. */
typedef struct ouro_text {
  char *at, *end;
  char *last;     /* where the value's last character begins; a cut replaces it */
  ouro_size room; /* characters that the value may still take */
  int cut, full;  /* the value, or the whole record, takes no more */
  int trimmed;    /* something was left out to make the value fit */
  int wary;       /* objects may be dead or not yet built */
  int depth;      /* levels of objects that may still be opened */
  ouro_address pages[OURO_KNOWN_PAGES]; /* known to be readable */
} ouro_text;

/* Items being written between brackets. The marked place is where the latest one began. */
typedef struct ouro_list {
  char *at, *last, kept[4];
  ouro_size room, held, index, size;
} ouro_list;

/* An argument or result. A list of them ends with a null `show`. */
typedef struct ouro_value {
  void (*show)(ouro_text *, const struct ouro_value *);
  ouro_u64 bits;
  const char *type;
#ifdef OURO_PROBES
  ouro_u64 shape;
  const struct ouro_unit *unit;
#define OURO_VALUE(show, bits, type) {show, bits, type, 0, 0}
#else
#define OURO_VALUE(show, bits, type) {show, bits, type}
#endif
} ouro_value;
typedef void ouro_renderer(ouro_text *, const ouro_value *);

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
  struct ouro_function *function;
  const ouro_value *args; /* null if only names and times are recorded */
  ouro_value result;
  ouro_u64 tag, serial, start;
  int state, raised;
#ifdef OURO_PROBES
  const char *site;
  const ouro_value *receiver;
  struct ouro_notes *notes;
  /* Probes name these, out of reach of the program's macros. */
  struct ouro_steps *ouro_stepper;
  unsigned char *ouro_flags; /* three a line: it ran, its condition was true, and was false */
  volatile ouro_u64 ouro_line;
#endif
} ouro_call;

#ifdef __APPLE__
int *ouro_errno(void) OURO_SYMBOL("__error");
#else
int *ouro_errno(void) OURO_SYMBOL("__errno_location");
#endif

OURO_API int ouro_readable(ouro_text *text, ouro_address address, ouro_size size, int wary);
OURO_API OURO_UNCHECKED ouro_size ouro_peek(void *to, ouro_address from, ouro_size size,
                                            int to_nul);
OURO_API int ouro_has_threads(void);
OURO_API void ouro_begin_text(ouro_text *text, char *at, char *end);
OURO_API void ouro_put(ouro_text *text, const char *bytes, ouro_size size);
OURO_API int ouro_put_bytes(ouro_text *text, const char *bytes, ouro_size size, char quote);
OURO_API int ouro_put_string(ouro_text *text, ouro_address from, ouro_size size, int wary);
OURO_API void ouro_open_list(ouro_text *text, ouro_list *list, ouro_size size, char bracket);
OURO_API int ouro_next_item(ouro_text *text, ouro_list *list);
OURO_API void ouro_close_list(ouro_text *text, ouro_list *list, char bracket);
OURO_API int ouro_is_secret(const char *name, ouro_size size);
OURO_API ouro_renderer ouro_show_void, ouro_show_unread, ouro_show_float, ouro_show_double,
    ouro_show_bool, ouro_show_unsigned, ouro_show_signed, ouro_show_char, ouro_show_type,
    ouro_show_pointer, ouro_show_string, ouro_show_buffer, ouro_show_ready;
OURO_API int ouro_mute(int muted);
OURO_API int ouro_enter(ouro_call *call, const char *site, const ouro_value *args,
                        ouro_renderer *result, void *frame, void *resume);
OURO_API void ouro_keep(ouro_call *call, ouro_renderer *show, ouro_u64 bits, const char *type);
OURO_API void ouro_leave(ouro_call *call);

#define OURO_PUT(text, literal) ouro_put(text, literal, sizeof literal - 1)
