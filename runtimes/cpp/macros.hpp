// What wrapped code uses.

#define OURO_ARG(x) ouro_runtime::ouro_argument<decltype(x)>(x),
#define OURO_TYPED(x, type) OURO_ARG(x)
#define OURO_PACK(x) ouro_runtime::ouro_argument<decltype(x)>(x)...,
#define OURO_GUARDED(x) ouro_runtime::ouro_argument<decltype(x), true>(x),
#define OURO_UNBUILT(x) ouro_runtime::ouro_argument<decltype(x), false, true>(x),

#define OURO_RETURNS(...) OURO_QUIET using ouro_result = __VA_ARGS__; OURO_LOUD
#define OURO_RETURNS_AS(call, type) OURO_QUIET using ouro_result = decltype(call); OURO_LOUD
#define OURO_RETURNS_AUTO using ouro_result = ouro_runtime::Deduced;
#define OURO_RETURNS_UNKNOWN using ouro_result = ouro_runtime::Unknown;

#define OURO_ENTER(ref, name, file, line, params, ...)                                           \
  OURO_QUIET const ouro_value ouro_args[] = {__VA_ARGS__ OURO_VALUE(nullptr, 0, nullptr)}; \
  ouro_runtime::Call<ouro_result> ouro_here(OURO_SITE(ref, name, file, line, params), ouro_args, \
                                            OURO_FRAME); OURO_LOUD
#define OURO_ENTER_MINIMAL(ref, name, file, line, params)                                   \
  OURO_QUIET ouro_runtime::Scope ouro_here(OURO_SITE(ref, name, file, line, params), nullptr, \
      nullptr, \
                                OURO_FRAME); OURO_LOUD

#define OURO_RESULT (ouro_runtime::ouro_keeper(ouro_here), (
#define OURO_END ))
#define OURO_NOTE(x) ouro_here.ouro_note(x);

#ifdef OURO_WATCHES
#define OURO_TRY try {
#define OURO_CATCH } catch (ouro_runtime::Watcher &) { __builtin_unreachable(); }
#define OURO_SETTLE ouro_here.ouro_settle();
#else
#define OURO_TRY
#define OURO_CATCH
#define OURO_SETTLE
#endif
