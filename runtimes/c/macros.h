/* What wrapped code uses. ouroboros_runtime.hpp defines the same names for C++. */

#define OURO_SITE(ref, name, file, line, params) ref "\0" name "\0" file "\0" #line "\0" params
#define OURO_FRAME __builtin_frame_address(0), __builtin_return_address(0)
#define OURO_NO_ARGS
#define OURO_UNREAD OURO_VALUE(ouro_show_unread, 0, 0),

/* Our own code gives no warning, whichever are on. gcc spares most of a system header's macros. */
#define OURO_PRAGMA(words) _Pragma(#words)
#define OURO_IGNORE(warning) OURO_PRAGMA(GCC diagnostic ignored warning)
#define OURO_LOUD OURO_PRAGMA(GCC diagnostic pop)
#ifdef __clang__
#define OURO_QUIET OURO_PRAGMA(GCC diagnostic push) OURO_IGNORE("-Weverything")
#define OURO_SPARE /* clang objects if what is marked unused is used */
#else
#define OURO_QUIET OURO_PRAGMA(GCC diagnostic push) OURO_IGNORE("-Wdeprecated-declarations")
#define OURO_SPARE OURO_UNUSED
#endif

#ifndef __cplusplus
/* Tests of an expression's type, which pick among expressions without evaluating the others. */
#define OURO_IF __builtin_choose_expr
#define OURO_IS(x, type) __builtin_types_compatible_p(__typeof__(x), type)
#define OURO_CLASS(x) \
  __builtin_classify_type(__extension__ _Generic(x, float: (double)0, default: x))
#define OURO_KIND(x, first, last) ((unsigned)OURO_CLASS(x) - first <= last - first)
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

#define OURO_TYPED(x, type) OURO_VALUE(OURO_SHOW_OF(x), OURO_BITS_OF(x), type),
#define OURO_ARG(x) OURO_TYPED(x, "?")

#define OURO_RESULT_IS(what, type)                    \
  __extension__ typedef __typeof__(what) ouro_result; \
  const char *const ouro_result_type OURO_SPARE = type;
#define OURO_RETURNS(...) OURO_QUIET OURO_RESULT_IS(__typeof__(__VA_ARGS__), #__VA_ARGS__) OURO_LOUD
/* The type of a call that is never made, for a declaration that macros make unreadable. */
#define OURO_RETURNS_AS(call, type)                              \
  OURO_QUIET OURO_IGNORE("-Wformat") OURO_IGNORE("-Wformat-nonliteral") \
  OURO_IGNORE("-Wformat-security") OURO_RESULT_IS(call, type) OURO_LOUD
#define OURO_RETURNS_UNKNOWN typedef int ouro_result;

/* Declarations only, so that the body may begin with its own. */
#define OURO_BEGIN(site, args, result)                          \
  ouro_call ouro_here __attribute__((__cleanup__(ouro_leave))); \
  int ouro_entered OURO_UNUSED = ouro_enter(&ouro_here, site, args, result, OURO_FRAME);
#define OURO_ENTER(ref, name, file, line, params, ...)                                         \
  OURO_QUIET __extension__ const ouro_value ouro_args[] = {__VA_ARGS__ OURO_VALUE(0, 0, 0)};   \
  OURO_BEGIN(OURO_SITE(ref, name, file, line, params), ouro_args,                              \
             OURO_IF(__builtin_types_compatible_p(ouro_result, void), ouro_show_void,          \
                     ouro_show_unread)) OURO_LOUD
#define OURO_ENTER_MINIMAL(ref, name, file, line, params) \
  OURO_QUIET OURO_BEGIN(OURO_SITE(ref, name, file, line, params), 0, 0) OURO_LOUD

#ifndef OURO_PROBES
#define OURO_KEEP \
  ouro_keep(&ouro_here, OURO_SHOW_OF(ouro_kept), OURO_BITS_OF(ouro_kept), ouro_result_type);
#endif
#define OURO_RESULT __extension__({ ouro_result ouro_kept = (
#define OURO_END ); OURO_KEEP ouro_kept; })
#define OURO_NOTE(x) __extension__({ ouro_result ouro_kept = x; OURO_KEEP });
#define OURO_TRY
#define OURO_CATCH
#define OURO_SETTLE
#endif
