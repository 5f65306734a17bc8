/* The probes that `run` puts in wrapped code. ouroboros_runtime.hpp defines the rest for C++. */

/* A probe is a statement before any declaration, and after a statement that never ends. */
#ifdef __clang__
#define OURO_PROBED                                                                              \
  OURO_PRAGMA(GCC diagnostic push) OURO_IGNORE("-Wunknown-warning-option")                       \
  OURO_IGNORE("-Wdeclaration-after-statement") OURO_IGNORE("-Wunreachable-code-aggressive")      \
  OURO_IGNORE("-Wunsafe-buffer-usage") OURO_IGNORE("-Wmisleading-indentation")                   \
  OURO_IGNORE("-Wdangling-else") OURO_IGNORE("-Wconditional-uninitialized")
#else
#define OURO_PROBED                                                                              \
  OURO_PRAGMA(GCC diagnostic push) OURO_IGNORE("-Wpragmas")                                      \
  OURO_IGNORE("-Wdeclaration-after-statement") OURO_IGNORE("-Wswitch-unreachable")               \
  OURO_IGNORE("-Wmisleading-indentation") OURO_IGNORE("-Wdangling-else")                         \
  OURO_IGNORE("-Wempty-body")
#endif
#define OURO_STEPPED OURO_IGNORE("-Wimplicit-fallthrough") OURO_IGNORE("-Wuninitialized")

/* Threads only ever set a flag. The plain store is much quicker to compile. */
#ifdef OURO_SHADOWED
#define OURO_FLAG(flag) __atomic_store_n(ouro_here.ouro_flags + flag, 1, __ATOMIC_RELAXED);
#else
#define OURO_FLAG(flag) ouro_here.ouro_flags[flag] = 1;
#endif
#define OURO_LINE(number) (void)(ouro_here.ouro_line = number)
#define OURO_AT(number, flag) ouro_here.ouro_line = number; OURO_FLAG(flag)
#define OURO_STEP(number, flag) ouro_step(&ouro_here, number, flag);
#define OURO_BRANCH(taken, flag) ouro_branch(&ouro_here, taken, flag);
/* Runs probes before the next statement, and makes one statement with it without braces. */
#define OURO_FIRST(...) if (__extension__({ __VA_ARGS__ 0; })) __builtin_unreachable(); else
#define OURO_LOCAL(name, ...) \
  if (ouro_here.ouro_stepper) { __extension__ const ouro_value ouro_shown[] = {__VA_ARGS__}; \
  ouro_local(&ouro_here, name, ouro_shown); }

#if defined(__clang__) && !defined(__x86_64__) && !defined(__i386__)
#define OURO_GUARD(place) ((void)place, 0)
#define ouro_jump ((void (*)(void **))__builtin_abort)
#else
#define OURO_GUARD(place) __builtin_setjmp(place)
static __inline__ __attribute__((__noreturn__)) void ouro_jump(void **place) {
  __builtin_longjmp(place, 1);
}
#endif
#define OURO_WATCH(label, type, ...)                                       \
  { void *ouro_place[5];                                                   \
    if (ouro_begin_watch(&ouro_here, ouro_jump, ouro_place)) {             \
      if (OURO_GUARD(ouro_place)) ouro_end_watch(&ouro_here, label, 0);    \
      else OURO_EVALUATE(label, type, __VA_ARGS__) } }
#define OURO_WATCHED(...) __VA_ARGS__ ouro_entry_watched(&ouro_here); OURO_ON_LEAVING(__VA_ARGS__)

/* A macro that is defined as `~, NAME` picks NAME. One that is not defined leaves the next in the
 * list. */
#define OURO_SECOND(first, second, ...) second
#define OURO_PICK(...) OURO_SECOND(__VA_ARGS__)
#define OURO_TAKE(...) __VA_ARGS__
#define OURO_DROP(...)
#define OURO_SEEN ~, OURO_DROP
#define OURO_ONCE(seen) OURO_PICK(seen, OURO_TAKE, ~)

#if !defined(__cplusplus) && !defined(OURO_RECORDER_ALONE)
#ifdef __ELF__
extern const ouro_layout ouro_first_layout[] __asm__("__start_ouro_layouts")
    __attribute__((__weak__, __visibility__("hidden")));
extern const ouro_layout ouro_layouts_end[] __asm__("__stop_ouro_layouts")
    __attribute__((__weak__, __visibility__("hidden")));
#if defined(__clang__) && __clang_major__ >= 13
#define OURO_GATHERED \
  __attribute__((__section__("ouro_layouts"), __used__, __retain__, __aligned__(8)))
#else
#define OURO_GATHERED __attribute__((__section__("ouro_layouts"), __used__, __aligned__(8)))
#endif
#else
#define ouro_first_layout 0
#define ouro_layouts_end 0
#define OURO_GATHERED OURO_UNUSED
#endif
/* A function that is inline but not static may not name a static, and takes `ouro_any_unit`. */
static const ouro_unit ouro_own_unit OURO_UNUSED = {ouro_first_layout, ouro_layouts_end};
extern const ouro_unit ouro_any_unit __attribute__((__weak__, __visibility__("hidden")));
const ouro_unit ouro_any_unit = {ouro_first_layout, ouro_layouts_end};

/* It is expanded for every value, so it is short. The digits are the kinds of gcc's type classes.
 */
#define OURO_SHAPE_OF(x)                                                                          \
  __extension__((sizeof(__typeof__(x)) & 0xffffff) << OURO_SIZE_BIT |                             \
   _Generic(x, _Bool: OURO_BOOL, char: OURO_CHAR, signed char: 1, short: 1, int: 1, long: 1,      \
            long long: 1, const char *: OURO_STRING, char *: OURO_BUFFER,                         \
            default: 0xa000500822220 >> 4 * (OURO_CLASS(x) & 15) & 15))
/* An array that a typedef hides would pass for a pointer. */
#define OURO_PLAIN_SHAPE(x) (OURO_IS(x, __typeof__(((void)0, x))) ? OURO_SHAPE_OF(x) : 0)
#define OURO_ARRAY_SHAPE(x) \
  (OURO_PLAIN_SHAPE((x)[0]) | (ouro_u64)(sizeof(x) / (sizeof((x)[0]) + !sizeof((x)[0]))) << \
      OURO_COUNT_BIT)

#define OURO_OBJECT(x, type, flags) \
  {ouro_show_object, (ouro_address)&x, type, OURO_SHAPE_OF(x) | flags, ouro_unit_here},
/* What is plainly an integer or a pointer is copied, so that it need not leave its register. */
#define OURO_COPIED(x, type, flags, as) \
  {ouro_show_object, (as)x, type, OURO_SHAPE_OF(x) | OURO_HELD | flags, ouro_unit_here},
#define OURO_VARIABLE(x, type) \
  {ouro_show_object, (ouro_address)&(x), type, OURO_PLAIN_SHAPE(x), ouro_unit_here}
#define OURO_ITEMS(x, type) \
  {ouro_show_object, (ouro_address)&(x), type, OURO_ARRAY_SHAPE(x), ouro_unit_here}
#define OURO_UNIT(which) \
  OURO_QUIET const ouro_unit *const ouro_unit_here OURO_SPARE = &ouro_##which##_unit; OURO_LOUD
#define OURO_KEEP \
  ouro_keep_spelled(&ouro_here, (ouro_address)&ouro_kept, ouro_result_type, \
      OURO_SHAPE_OF(ouro_kept), ouro_unit_here);

#define OURO_EVALUATE(label, type, ...)                                          \
  { __typeof__(((void)0, __VA_ARGS__)) ouro_watched = (__VA_ARGS__);             \
    const ouro_value ouro_shown[] = {OURO_OBJECT(ouro_watched, type, 0)};        \
    ouro_end_watch(&ouro_here, label, ouro_shown); }
#define OURO_LIKE(x, type) OURO_IS(ouro_watched, __typeof__(x)) ? type :
#define OURO_ON_LEAVING(...)
#define OURO_LEAVING(...) __VA_ARGS__
#define OURO_END_WATCHED(...) ); OURO_KEEP __VA_ARGS__ ouro_kept; })

#define OURO_LAYOUT(id, name, alias, members, shape) \
  static ouro_layout ouro_layout_##id OURO_GATHERED = {name, alias, members, &ouro_own_unit, shape};
#define OURO_MEMBERS(id, type, kind, ...)                                                      \
  __extension__ static const ouro_member ouro_members_##id[] = {__VA_ARGS__{0, 0, 0, 0, 0}};   \
  OURO_LAYOUT(id, #type, 0, ouro_members_##id, \
      (ouro_u64)sizeof(type) % (1 << 24) << OURO_SIZE_BIT | (kind))
#define OURO_ALIAS(id, name, type) OURO_LAYOUT(id, name, type, 0, 0)
#define OURO_STRUCT(id, type, ...) OURO_MEMBERS(id, type, OURO_RECORD, __VA_ARGS__)
#define OURO_ENUM(id, type, ...) \
  OURO_MEMBERS(id, type, (type)-1 < 1 ? OURO_SIGNED : OURO_UNSIGNED, __VA_ARGS__)
#define OURO_ENUMERATOR(name) {#name, 0, (ouro_u64)name, 0, 0},
#define OURO_FIELD(of, name, type) \
  {#name, type, __builtin_offsetof(of, name), OURO_PLAIN_SHAPE(((of *)0)->name), 0},
#define OURO_FIELDS(of, name, type) \
  {#name, type, __builtin_offsetof(of, name), OURO_ARRAY_SHAPE(((of *)0)->name), 0},
#define OURO_MORE {"", "", 0, 0, 0},
#define OURO_BIT_READER(id, of, name) \
  static OURO_UNCHECKED ouro_u64 ouro_read_##id(ouro_address ouro_at) { return (ouro_u64)((const \
      of *)ouro_at)->name; }
#define OURO_BITS(id, name) \
  {#name, "", 0, 8 << OURO_SIZE_BIT | OURO_HELD | OURO_SIGNED, ouro_read_##id},
#endif
