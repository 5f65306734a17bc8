// The probes that `run` puts in wrapped C++, beside those that it shares with C.

#define OURO_UNIT(which)
#define OURO_OBJECT(x, type, flags) \
  ouro_runtime::ouro_argument<decltype(x), false, false, flags>(x),
#define OURO_COPIED(x, type, flags, as) OURO_OBJECT(x, type, flags)
#define OURO_VARIABLE(x, type) ouro_runtime::ouro_local_value(x)
#define OURO_ITEMS(x, type) OURO_VARIABLE(x, type)

// A definition outside its class does not say whether it is static. So a wrapped header defines a
// macro for each method, as OURO_HAS_THIS or OURO_IS_STATIC.
#define OURO_THIS(flags) ouro_runtime::ouro_receiver(this, flags),
#define OURO_NO_THIS(flags)
#define OURO_HAS_THIS ~, OURO_THIS
#define OURO_IS_STATIC ~, OURO_NO_THIS
#define OURO_THIS_IF(method, fixed, flags) \
  OURO_PICK(fixed, OURO_PICK(method, OURO_NO_THIS, ~), ~)(flags)

#define OURO_SHOW_WATCHED(label, ...) \
  const auto &ouro_watched = (__VA_ARGS__); \
  const ouro_value ouro_shown = ouro_runtime::ouro_local_value(ouro_watched); \
  ouro_end_watch(&ouro_here, label, &ouro_shown);
#ifdef __cpp_exceptions
#define OURO_EVALUATE(label, type, ...) \
  try { OURO_SHOW_WATCHED(label, \
      __VA_ARGS__) } catch (...) { ouro_runtime::ouro_watch_raised(&ouro_here, label); }
#else
#define OURO_EVALUATE(label, type, ...) { OURO_SHOW_WATCHED(label, __VA_ARGS__) }
#endif
#define OURO_ON_LEAVING(...) \
  auto ouro_watches = [&] { __VA_ARGS__ }; \
  ouro_runtime::Finally<decltype(ouro_watches)> ouro_finally{ouro_watches};
#define OURO_LEAVING(...)
#define OURO_END_WATCHED(...) OURO_END

// Each is a template, so that it costs nothing until a value of its type is shown.
#define OURO_LISTER(how, ...) \
  template <class OuroSelf> how OURO_UNCHECKED void ouro_list_of( \
      ouro_runtime::Of<__VA_ARGS__>, ouro_visitor *ouro_to OURO_UNUSED, \
      const OuroSelf *ouro_self OURO_UNUSED)
#define OURO_FRIEND(type, ...) OURO_LISTER(friend, type) { __VA_ARGS__ }
#define OURO_STRUCT(id, type, ...) extern "C++" { OURO_LISTER(, type) { __VA_ARGS__ } }
#define OURO_ENUM OURO_STRUCT
#define OURO_ALIAS(id, name, type)
#define OURO_ENUMERATOR(name) \
  ouro_visit(ouro_to, #name, nullptr, static_cast<ouro_u64>(OuroSelf::name), 0);
#define OURO_FIELD(of, name, type) \
  ouro_runtime::ouro_field(ouro_to, #name, ouro_self->name, \
      std::is_reference<decltype(ouro_self->name)>::value);
#define OURO_FIELDS OURO_FIELD
#define OURO_MORE ouro_runtime::ouro_bits(ouro_to, "", 0);
#define OURO_BIT_READER(id, of, name)
#define OURO_BITS(id, name) ouro_runtime::ouro_bits(ouro_to, #name, ouro_self->name);
#define OURO_BASE(...) ouro_runtime::ouro_field<__VA_ARGS__>(ouro_to, nullptr, *ouro_self, false);
