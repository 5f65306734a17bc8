/* Ouroboros runtime helper for C++, on top of ouroboros_runtime.h.
 * `ouroboros unwrap` removes it with the last wrapped file of its folder.
 *
 * It knows the standard containers by their names and includes none of them, so the including
 * file sees no new global name and compiles little more than before. */
#include "ouroboros_runtime.h"
#ifndef OUROBOROS_RUNTIME_HPP
#define OUROBOROS_RUNTIME_HPP
#ifndef OUROBOROS_LINT
#pragma GCC system_header
#endif
/* The program's macros are set aside from here. */

// Translation units of one program may differ in these options, and must not share definitions.
#if defined(__cpp_exceptions) && defined(__cpp_rtti)
#define OURO_MODE watching
#define OURO_WATCHES
#elif defined(__cpp_exceptions)
#define OURO_MODE counting
#else
#define OURO_MODE plain
#endif

extern "C++" {
#include <exception>
#include <type_traits>
#include <typeinfo>

namespace ouro_runtime {

// ---- Which types show their content --------------------------------------------------------

template <bool Holds, class T = void> using If = typename std::enable_if<Holds, T>::type;
template <bool Holds> using Truth = std::integral_constant<bool, Holds>;
template <class T> using Unreferenced = typename std::remove_reference<T>::type;
template <class T> using Bare = typename std::remove_const<Unreferenced<T>>::type;
template <bool...> struct Truths {};
template <bool... Each> using All = std::is_same<Truths<true, Each...>, Truths<Each..., true>>;

enum class Kind {
  opaque, scalar, chars, array, string, view, vector, block, span, deque, list, set, map,
  pair, tuple, optional, owner, policy
};
template <Kind K> using Tag = std::integral_constant<Kind, K>;

constexpr bool begins(const char *text, const char *start) {
  return !*start || (*text == *start && begins(text + 1, start + 1));
}
constexpr bool in_std(const char *name) {
  return *name == '=' ? begins(name, "= std::") : *name && in_std(name + 1);
}
template <ouro_size N, ouro_size M>
constexpr bool ends(const char (&name)[N], const char (&end)[M]) {
  return N >= M && begins(name + (N - M), end);
}

// `name` is a function's signature, which ends in "[C = std::vector]" or the like.
template <ouro_size N> constexpr Kind kind_named(const char (&name)[N]) {
  return !in_std(name)                                                ? Kind::opaque
         : ends(name, "::basic_string]")                              ? Kind::string
         : ends(name, "::basic_string_view]")                         ? Kind::view
         : ends(name, "::vector]")                                    ? Kind::vector
         : ends(name, "::array]")                                     ? Kind::block
         : ends(name, "::span]") || ends(name, "::initializer_list]") ? Kind::span
         : ends(name, "::deque]")                                     ? Kind::deque
         : ends(name, "::list]")                                      ? Kind::list
         : ends(name, "::set]") || ends(name, "multiset]") || ends(name, "::unordered_set]")
             ? Kind::set
         : ends(name, "::map]") || ends(name, "multimap]") || ends(name, "::unordered_map]")
             ? Kind::map
         : ends(name, "::pair]")                                      ? Kind::pair
         : ends(name, "::tuple]")                                     ? Kind::tuple
         : ends(name, "::optional]")                                  ? Kind::optional
         : ends(name, "::unique_ptr]") || ends(name, "::shared_ptr]") ? Kind::owner
         : ends(name, "::allocator]") || ends(name, "::char_traits]") || ends(name, "::less]") ||
                 ends(name, "::greater]") || ends(name, "::hash]") || ends(name, "::equal_to]") ||
                 ends(name, "::default_delete]")
             ? Kind::policy
             : Kind::opaque;
}
template <template <class...> class C> constexpr Kind kind_of() {
  return kind_named(__PRETTY_FUNCTION__);
}
template <template <class, ouro_size> class C> constexpr Kind sized_kind_of() {
  return kind_named(__PRETTY_FUNCTION__);
}

template <class T, class = void> struct Complete : std::false_type {};
template <class T> struct Complete<T, If<sizeof(T) != 0>> : Truth<!std::is_volatile<T>::value> {};

template <class T> struct IsScalar : Truth<!std::is_volatile<T>::value &&
    (std::is_arithmetic<T>::value || std::is_enum<T>::value || std::is_pointer<T>::value ||
     std::is_same<T, decltype(nullptr)>::value)> {};

// How a type shows. `sound`: it can be instantiated. `quiet`: nothing can tell if it is moved.
template <Kind K, bool Sound, bool Quiet> struct Traits {
  static constexpr Kind kind = K;
  static constexpr bool sound = Sound, quiet = Quiet;
};
using Opaque = Traits<Kind::opaque, true, false>;

template <class T> struct Shape
    : std::conditional<IsScalar<T>::value, Traits<Kind::scalar, true, true>, Opaque>::type {};

// Asks whether T is complete only if that cannot be an error.
template <class T, bool = Shape<Bare<T>>::sound> struct Usable : Complete<Unreferenced<T>> {};
template <class T> struct Usable<T, false> : std::false_type {};

template <class T> struct IsPolicy : std::false_type {};
template <template <class...> class C, class... A>
struct IsPolicy<C<A...>> : Truth<kind_of<C>() == Kind::policy> {};

// A container with the program's own allocator or comparison could run the program's code.
template <class T, Kind K, bool Sound, bool Standard, bool Quiet> struct Standing
    : Traits<Kind::opaque, Sound, false> {};
template <class T, Kind K, bool Quiet> struct Standing<T, K, true, true, Quiet>
    : std::conditional<Complete<T>::value, Traits<K, true, Quiet>, Opaque>::type {};

template <class T, Kind K, class... A> struct Family : Opaque {};
template <class T, Kind K, class Item, class... Rest>
struct Family<T, K, Item, Rest...>
    : Standing<T, K, Usable<Item>::value, All<IsPolicy<Rest>::value...>::value,
               K != Kind::deque &&
                   ((K != Kind::optional && K != Kind::block) || Shape<Item>::quiet)> {};
template <class T, class Key, class Item, class... Rest>
struct Family<T, Kind::map, Key, Item, Rest...>
    : Standing<T, Kind::map, Usable<Key>::value && Usable<Item>::value,
               All<IsPolicy<Rest>::value...>::value, true> {};
template <class T, Kind K, class... A> struct Product
    : Standing<T, K, All<Usable<A>::value...>::value, true, All<Shape<A>::quiet...>::value> {};
template <class T, Kind K, class Item = void, class... Rest> struct Leaf
    : Standing<T, K, true, All<IsPolicy<Rest>::value...>::value &&
                           (K == Kind::owner || std::is_same<Item, char>::value), true> {};

template <class T, Kind K, class... A> using ShapeOf =
    typename std::conditional<K == Kind::opaque || K == Kind::policy, Opaque,
    typename std::conditional<K == Kind::pair || K == Kind::tuple, Product<T, K, A...>,
    typename std::conditional<K == Kind::string || K == Kind::view || K == Kind::owner,
                              Leaf<T, K, A...>, Family<T, K, A...>>::type>::type>::type;
template <template <class...> class C, class... A>
struct Shape<C<A...>> : ShapeOf<C<A...>, kind_of<C>(), A...> {};
template <template <class, ouro_size> class C, class Item, ouro_size N>
struct Shape<C<Item, N>> : ShapeOf<C<Item, N>, sized_kind_of<C>(), Item> {};
template <class Item, ouro_size N> struct Shape<Item[N]>
    : Traits<std::is_same<Item, char>::value ? Kind::chars
             : Usable<Item>::value ? Kind::array : Kind::opaque, true, false> {};

// ---- Showing values ------------------------------------------------------------------------

template <class T> ouro_address address_of(T &object) {
  return reinterpret_cast<ouro_address>(__builtin_addressof(object));
}
template <class T> const T &object_at(ouro_address at) { return *reinterpret_cast<const T *>(at); }
template <class T> const char *signature_with() { return __PRETTY_FUNCTION__; }

inline void put_type(ouro_text *text, const char *signature) {
  const char *name = __builtin_strchr(signature, '=') + 2;
  OURO_PUT(text, "<");
  ouro_put_bytes(text, name, __builtin_strlen(name) - 1, 0);
  OURO_PUT(text, ">");
}

template <class T> void show_type(ouro_text *text, const ouro_value *) {
  put_type(text, signature_with<T>());
}
template <class T> void show_pointer(ouro_text *text, const ouro_value *value) {
  if (value->bits) show_type<T>(text, value);
  else OURO_PUT(text, "nullptr");
}

template <class T> If<std::is_integral<T>::value, ouro_value> scalar(T number) {
  return {sizeof(T) > 8              ? show_type<T>
          : std::is_signed<T>::value ? ouro_show_signed
                                     : ouro_show_unsigned,
          static_cast<ouro_u64>(number), nullptr};
}
template <class T> If<std::is_floating_point<T>::value, ouro_value> scalar(T number) {
  ouro_value value = {sizeof(T) <= sizeof(float) ? ouro_show_float : ouro_show_double, 0, nullptr};
  double wide = static_cast<double>(number);
  __builtin_memcpy(&value.bits, &wide, sizeof wide);
  return value;
}
template <class T> If<std::is_pointer<T>::value, ouro_value> scalar(T pointer) {
  return {!pointer ? show_pointer<T> : std::is_same<T, const char *>::value ? ouro_show_string
          : std::is_same<T, char *>::value ? ouro_show_buffer : show_pointer<T>,
          reinterpret_cast<ouro_address>(pointer), nullptr};
}
template <class T> If<std::is_enum<T>::value, ouro_value> scalar(T choice) {
  return ouro_runtime::scalar(+static_cast<typename std::underlying_type<T>::type>(choice));
}
inline ouro_value scalar(decltype(nullptr)) { return {show_pointer<void *>, 0, nullptr}; }
inline ouro_value scalar(bool truth) { return {ouro_show_bool, truth, nullptr}; }
inline ouro_value scalar(char letter) {
  return {ouro_show_char, static_cast<ouro_u64>(letter), nullptr};
}

// Out-parameters are often unset, and not every bit pattern is a bool or an enum.
template <class T, class = void> struct Stored {
  using type = T;
  static ouro_value value(T raw) { return ouro_runtime::scalar(raw); }
};
template <> struct Stored<bool> {
  using type = unsigned char;
  static ouro_value value(type raw) { return scalar(raw != 0); }
};
template <class T> struct Stored<T, If<std::is_enum<T>::value>> {
  using type = typename Stored<typename std::underlying_type<T>::type>::type;
  static ouro_value value(type raw) { return ouro_runtime::scalar(+raw); }
};

template <class T> void put(ouro_text *text, ouro_address at);
template <class T> void put_object(ouro_text *text, T &object) {
  ouro_runtime::put<Bare<T>>(text, ouro_runtime::address_of(object));
}

template <class T> If<Shape<T>::kind != Kind::string && Shape<T>::kind != Kind::view, bool>
is_secret(ouro_text *, const T &) { return false; }
inline bool is_secret(ouro_text *text, const char *const &key) {
  char name[128];
  ouro_size size = 0;
  ouro_address at = reinterpret_cast<ouro_address>(key);
  while (size < sizeof name && ouro_readable(text, at + size, 1, 1) &&
         ouro_peek(name + size, at + size, 1, 1))
    size++;
  return ouro_is_secret(name, size);
}
template <class T> If<Shape<T>::kind == Kind::string || Shape<T>::kind == Kind::view, bool>
is_secret(ouro_text *text, const T &key) {
  char name[256];
  ouro_size size = key.size() < sizeof name ? key.size() : sizeof name;
  ouro_address at = reinterpret_cast<ouro_address>(key.data());
  return size && (!ouro_readable(text, at, size, text->wary || Shape<T>::kind == Kind::view) ||
                  ouro_is_secret(name, ouro_peek(name, at, size, 0)));
}

template <class T> void put_pair(ouro_text *text, const T &pair, const char *between) {
  ouro_runtime::put_object(text, pair.first);
  ouro_put(text, between, 2);
  if (ouro_runtime::is_secret(text, pair.first)) OURO_PUT(text, "<masked>");
  else ouro_runtime::put_object(text, pair.second);
}

template <class T> void put_item(ouro_text *text, const T &item, std::true_type /* of a map */) {
  ouro_runtime::put_pair(text, item, ": ");
}
template <class T> void put_item(ouro_text *text, const T &item, std::false_type) {
  ouro_runtime::put_object(text, item);
}

template <class Item, bool OfMap, class Iterator>
void put_items(ouro_text *text, Iterator next, ouro_size size, const char *brackets) {
  ouro_put(text, brackets, 1);
  for (ouro_size index = 0; index < size && !text->cut; index++) {
    if (index) OURO_PUT(text, ", ");
    if (index == 10) {
      ouro_put_ellipsis(text);
      break;
    }
    if (index) ++next;
    ouro_runtime::put_item<Item>(text, *next, Truth<OfMap>());
  }
  ouro_put(text, brackets + 1, 1);
}

template <class T> void put_content(ouro_text *text, const T &object, Tag<Kind::scalar>) {
  typename Stored<T>::type raw;
  ouro_peek(&raw, ouro_runtime::address_of(object), sizeof raw, 0);
  const ouro_value value = Stored<T>::value(raw);
  value.show(text, &value);
}
template <class T> void put_content(ouro_text *text, const T &chars, Tag<Kind::chars>) {
  char copy[sizeof chars < OURO_VALUE_BYTES ? sizeof chars : +OURO_VALUE_BYTES];
  ouro_put_string(text, address_of(chars), ouro_peek(copy, address_of(chars), sizeof copy, 1), 0);
}
template <class Item, ouro_size N>
void put_content(ouro_text *text, const Item (&items)[N], Tag<Kind::array>) {
  ouro_runtime::put_items<Item, false>(text, items + 0, N, "[]");
}
template <class T, Kind K>
If<K == Kind::string || K == Kind::view> put_content(ouro_text *text, const T &string, Tag<K>) {
  // A size of -1 would mean "up to a NUL".
  ouro_put_string(text, reinterpret_cast<ouro_address>(string.data()), string.size() << 1 >> 1,
                  text->wary || K == Kind::view);
}
template <class T, Kind K>
If<(K >= Kind::vector && K <= Kind::map)> put_content(ouro_text *text, const T &items, Tag<K>) {
  using Item = typename T::value_type;
  const int wary = text->wary;
  // Stepping through nodes or bits follows pointers that cannot be checked first.
  if (wary && (K >= Kind::deque || (K == Kind::vector && std::is_same<Item, bool>::value)))
    return ouro_show_unread(text, nullptr);
  text->wary = wary || K == Kind::span;
  ouro_runtime::put_items<Item, K == Kind::map>(text, items.begin(), items.size(),
                                                K >= Kind::set ? "{}" : "[]");
  text->wary = wary;
}
template <class T> void put_content(ouro_text *text, const T &pair, Tag<Kind::pair>) {
  OURO_PUT(text, "(");
  ouro_runtime::put_pair(text, pair, ", ");
  OURO_PUT(text, ")");
}

template <ouro_size> void get(); // lets `get<I>(tuple)` parse; the call finds std::get
template <ouro_size I, class T> void put_from(ouro_text *, const T &, std::false_type) {}
template <ouro_size I, template <class...> class C, class... A>
void put_from(ouro_text *text, const C<A...> &tuple, std::true_type) {
  if (I) OURO_PUT(text, ", ");
  if (I == 10) return ouro_put_ellipsis(text);
  const auto &item = get<I>(tuple);
  ouro_runtime::put_object(text, item);
  ouro_runtime::put_from<I + 1>(text, tuple, Truth<(I + 1 < sizeof...(A))>());
}
template <template <class...> class C, class... A>
void put_content(ouro_text *text, const C<A...> &tuple, Tag<Kind::tuple>) {
  OURO_PUT(text, "(");
  ouro_runtime::put_from<0>(text, tuple, Truth<sizeof...(A) != 0>());
  OURO_PUT(text, ")");
}
template <class T> void put_content(ouro_text *text, const T &maybe, Tag<Kind::optional>) {
  if (static_cast<bool>(maybe)) ouro_runtime::put_object(text, maybe.operator*());
  else OURO_PUT(text, "nullopt");
}
template <class T> void put_content(ouro_text *text, const T &owner, Tag<Kind::owner>) {
  const ouro_value value = {nullptr, static_cast<bool>(owner), nullptr};
  show_pointer<T>(text, &value);
}

template <class T> void put_shown(ouro_text *text, ouro_address, std::false_type) {
  show_type<T>(text, nullptr);
}
template <class T> void put_shown(ouro_text *text, ouro_address at, std::true_type) {
  if (at % alignof(T) || !ouro_readable(text, at, sizeof(T), text->wary))
    return ouro_show_unread(text, nullptr);
  ouro_runtime::put_content(text, object_at<T>(at), Tag<Shape<T>::kind>());
}
template <class T> void put(ouro_text *text, ouro_address at) {
  put_shown<T>(text, at, Truth<Shape<T>::kind != Kind::opaque>());
}

#ifdef __GLIBC__
extern char single_threaded OURO_SYMBOL("__libc_single_threaded") __attribute__((__weak__));
#endif

// Whether another thread may be changing a T that is shared, under a lock which we do not hold.
template <class T> bool may_race() {
  if (Shape<T>::kind == Kind::opaque || Shape<T>::kind == Kind::scalar) return false;
#ifdef __GLIBC__
  if (&single_threaded && !single_threaded) return true;
#endif
  return OURO_LOAD(ouro_process.threads) > 1;
}

template <class T> using Changeable = Truth<std::is_lvalue_reference<T>::value &&
                                            !std::is_const<Unreferenced<T>>::value>;

template <class T, bool Shared, bool Wary>
void show_object(ouro_text *text, const ouro_value *value) {
  const int wary = text->wary;
  text->wary = wary || Wary;
  if (Shared && may_race<T>()) ouro_show_unread(text, value);
  else put<T>(text, static_cast<ouro_address>(value->bits));
  text->wary = wary;
}
template <class Declared, bool Guarded = false, bool Wary = false, class T>
ouro_value ouro_argument(T &object) {
  return {show_object<Bare<T>, Guarded || Changeable<Declared>::value, Wary>,
          ouro_runtime::address_of(object), nullptr};
}

// Text that was written before its record was begun.
inline void show_ready(ouro_text *text, const ouro_value *value) {
  __builtin_memcpy(text->at, value->type, static_cast<ouro_size>(value->bits));
  text->at += value->bits;
}

// ---- Exceptions ----------------------------------------------------------------------------

// The exception that is unwinding the stack, as text. `level` counts it and those it interrupts.
struct Flight {
  const void *type;
  int level;
  unsigned type_size, size;
  char text[OURO_VALUE_BYTES];
};
struct Flights {
  Flight nested[2];
  unsigned thread_exits;
};
inline Flights &flights() {
  static __thread Flights ours;
  return ours;
}

inline void show_unseen(ouro_text *text, const ouro_value *) {
  OURO_PUT(text, "exception: <not captured>");
}
inline void show_unseen_type(ouro_text *text, const ouro_value *) { OURO_PUT(text, "exception"); }
int uncaught() noexcept OURO_SYMBOL("_ZSt19uncaught_exceptionsv");

#ifdef OURO_WATCHES
// Catching and rethrowing would unwind a stack that an uncaught exception leaves whole. So wrapped
// code has a handler for `Watcher`, whose type_info is ours: the unwinder asks it whether it
// matches, and it notes the exception and says no. In libsupc++, libc++abi and libcxxrt alike,
// that question is the fifth virtual function of a type_info.
struct Watcher { virtual void never_defined(); };
using Matches = bool (*)(const void *handler, const std::type_info *thrown, void **object,
                         unsigned);
struct TypeInfo { const Matches *methods; const char *name; };

char *demangle(const char *, char *, ouro_size *, int *) OURO_SYMBOL("__cxa_demangle");

template <class T> OURO_UNCHECKED __attribute__((no_sanitize("undefined")))
bool would_catch(const std::type_info *thrown, void *&object) {
  const Matches *methods;
  __builtin_memcpy(&methods, static_cast<const void *>(&typeid(T)), sizeof methods);
  return methods[4](&typeid(T), thrown, &object, 1);
}

inline void put_message(ouro_text *text, const std::type_info *thrown, void *const object) {
  void *base = object, *chars = object, *number = object;
  const char *message = nullptr;
  if (would_catch<std::exception>(thrown, base)) {
    message = static_cast<const std::exception *>(base)->what();
  } else if (would_catch<const char *>(thrown, chars)) {
    message = static_cast<const char *>(chars);
  } else if (would_catch<int>(thrown, number)) {
    OURO_PUT(text, ": ");
    put<int>(text, reinterpret_cast<ouro_address>(number));
  }
  if (!message || !ouro_readable(text, reinterpret_cast<ouro_address>(message), 1, 1)) return;
  char copy[OURO_VALUE_BYTES];
  OURO_PUT(text, ": ");
  ouro_put_bytes(text, copy,
                 ouro_peek(copy, reinterpret_cast<ouro_address>(message), sizeof copy, 1), 0);
}

inline bool watch(const void *, const std::type_info *thrown, void **object, unsigned) {
  if (ouro_thread.muted) return false;
  if (begins(thrown->name(), "N10__cxxabiv1")) { // pthread_exit, or another language's exception
    flights().thread_exits++;
    return false;
  }
  const int error = *ouro_errno(), level = uncaught();
  Flight &flight = flights().nested[level % 2];
  ouro_text text;
  ouro_thread.muted = 1; // what() and malloc may be wrapped
  ouro_begin_text(&text, flight.text, flight.text + sizeof flight.text);
  if (flight.type != thrown) {
    char *plain = demangle(thrown->name(), nullptr, nullptr, nullptr);
    const char *name = plain ? plain : thrown->name();
    ouro_put_bytes(&text, name, __builtin_strlen(name), 0);
    __builtin_free(plain);
    flight.type = thrown;
    flight.type_size = static_cast<unsigned>(text.at - flight.text);
  }
  text.at = flight.text + flight.type_size;
  if (flight.type_size < OURO_VALUE_CHARS) {
    text.room = OURO_VALUE_CHARS - flight.type_size;
    put_message(&text, thrown, *object);
  }
  flight.size = static_cast<unsigned>(text.at - flight.text);
  flight.level = level;
  ouro_thread.muted = 0;
  *ouro_errno() = error;
  return false;
}

static const Matches watcher_methods[5] = {nullptr, nullptr, nullptr, nullptr, watch};
extern OURO_SHARED const TypeInfo watcher_info OURO_SYMBOL("_ZTIN12ouro_runtime7WatcherE");
__attribute__((__used__))
const TypeInfo watcher_info = {watcher_methods, "N12ouro_runtime7WatcherE"};
#endif

// ---- Calls ---------------------------------------------------------------------------------

struct Deduced; // the result type `auto`
struct Unknown;

template <class R> struct Result {
  using Type = Bare<R>;
  static constexpr Kind kind = Shape<Type>::kind;
  static constexpr bool deduced = std::is_same<R, Deduced>::value;
  static constexpr bool unknown = deduced || std::is_same<R, Unknown>::value;
  // Content is read while the object lives, and written when the call's locals are gone.
  static constexpr ouro_size bytes =
      deduced || (kind != Kind::opaque && !IsScalar<typename std::remove_const<R>::type>::value)
          ? +OURO_VALUE_BYTES : 1;
};

inline namespace OURO_MODE {

class Scope {
 public:
  Scope(const char *site, const ouro_value *args, ouro_renderer *result, void *frame,
        void *resume) {
#ifdef __cpp_exceptions
    level_ = uncaught();
    thread_exits_ = flights().thread_exits;
    ouro_settle();
#endif
    ouro_enter(&call_, site, args, result, frame, resume);
  }
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;

  ~Scope() {
#ifdef __cpp_exceptions
    const int level = uncaught();
    if (thread_exits_ != flights().thread_exits) call_.tag = 0; // it never returned
    if (level > level_) note_exception(level);
    else ouro_settle();
#endif
    ouro_leave(&call_);
  }

#ifdef __cpp_exceptions
  // The call is running on, so whatever was thrown beneath it has been caught.
  void ouro_settle() const {
    for (Flight &flight : flights().nested)
      if (flight.level > level_) flight.level = 0;
  }

 private:
  void note_exception(int level) {
    const Flight &flight = flights().nested[level % 2];
    call_.raised = 1;
    call_.result = {call_.args ? show_unseen : show_unseen_type, 0, nullptr};
    if (flight.level == level)
      call_.result = {show_ready, call_.args ? flight.size : flight.type_size, flight.text};
  }

  int level_;
  unsigned thread_exits_;
#endif

 protected:
  ouro_call call_;
};

template <class R> class Call : public Scope {
  using Type = Bare<R>;
  template <class T> using Takes = Truth<Result<R>::deduced || std::is_same<T, Type>::value>;
  template <class T> using Decayed = typename std::decay<T>::type;

 public:
  Call(const char *site, const ouro_value *args, void *frame, void *resume)
      : Scope(site, args,
              std::is_void<R>::value                                   ? ouro_show_void
              : Result<R>::kind == Kind::opaque && !Result<R>::unknown ? show_type<Type>
                                                                       : ouro_show_unread,
              frame, resume) {}

  template <class T> If<IsScalar<T>::value> keep(T result) {
    call_.result = ouro_runtime::scalar(result);
  }
  template <class T> If<!IsScalar<T>::value> keep(const T &result) { keep_object(result); }

  // Also for a returned reference, which may name something that is unset.
  template <class T> void keep_object(const T &result) {
    if (Shape<T>::kind == Kind::opaque) {
      call_.result.show = show_type<T>;
    } else if (call_.state == OURO_WRITTEN) {
      const int error = *ouro_errno();
      ouro_text text;
      ouro_begin_text(&text, shown_, shown_ + sizeof shown_);
      ouro_runtime::put_object(&text, result);
      call_.result = {show_ready, static_cast<ouro_u64>(text.at - shown_), shown_};
      *ouro_errno() = error;
    }
  }

  // Looks at a variable that the next statement returns as it is, so that it can still be elided.
  template <class T> If<IsScalar<T>::value> ouro_note(T variable) {
    using Target = typename std::conditional<Result<R>::deduced, T, Type>::type;
    using Scalar = typename std::conditional<IsScalar<Target>::value, Target, T>::type;
    convert<Target>(variable, Truth<IsScalar<Target>::value>(), std::is_convertible<T, Scalar>());
  }
  template <class T> If<!IsScalar<Decayed<T>>::value> ouro_note(T &variable) {
    keep_if(variable, Takes<Bare<T>>());
  }

 private:
  template <class To, class T> void convert(T value, std::true_type, std::true_type) {
    keep(static_cast<To>(value));
  }
  template <class To, class T> void convert(T, std::true_type, std::false_type) {
    keep(To()); // a literal 0 as a pointer
  }
  template <class To, class T, class Any> void convert(T, std::false_type, Any) {}
  template <class T> void keep_if(T &variable, std::true_type) { keep(variable); }
  template <class T> void keep_if(T &, std::false_type) {}

  char shown_[Result<R>::bytes];
};

// `return keeper, expression` passes through one of these operators if the result can be shown
// and moving it changes nothing. Else the comma is the built-in one, which keeps elision.
template <class R, class = void> struct Keeper { Call<R> &call; };
template <class R> struct Keeper<R, If<!std::is_reference<R>::value && Shape<Bare<R>>::quiet>> {
  Call<R> &call;
  Bare<R> operator,(Bare<R> result) const {
    call.keep(result);
    return result;
  }
};
template <class R> struct Keeper<R &, If<Shape<Bare<R>>::kind != Kind::opaque>> {
  Call<R &> &call;
  R &operator,(R &result) const {
    if (std::is_const<R>::value || !may_race<Bare<R>>()) call.keep_object(result);
    return result;
  }
};
template <> struct Keeper<Deduced> {
  Call<Deduced> &call;
  template <class T, class = If<Shape<T>::quiet>> T operator,(T result) const {
    call.keep(result);
    return result;
  }
};
template <class R> Keeper<R> ouro_keeper(Call<R> &call) { return {call}; }

} // namespace OURO_MODE
} // namespace ouro_runtime
}

// ---- What wrapped code uses ----------------------------------------------------------------

#define OURO_ARG(x) ouro_runtime::ouro_argument<decltype(x)>(x),
#define OURO_TYPED(x, type) OURO_ARG(x)
#define OURO_PACK(x) ouro_runtime::ouro_argument<decltype(x)>(x)...,
#define OURO_GUARDED(x) ouro_runtime::ouro_argument<decltype(x), true>(x),
#define OURO_UNBUILT(x) ouro_runtime::ouro_argument<decltype(x), false, true>(x),

#define OURO_RETURNS(...) using ouro_result = __VA_ARGS__;
#define OURO_RETURNS_AS(call, type) using ouro_result = decltype(call);
#define OURO_RETURNS_AUTO using ouro_result = ouro_runtime::Deduced;
#define OURO_RETURNS_UNKNOWN using ouro_result = ouro_runtime::Unknown;

#define OURO_ENTER(ref, name, file, line, params, ...)                                           \
  const ouro_value ouro_args[] = {__VA_ARGS__{nullptr, 0, nullptr}};                             \
  ouro_runtime::Call<ouro_result> ouro_here(OURO_SITE(ref, name, file, line, params), ouro_args, \
                                            OURO_FRAME);
#define OURO_ENTER_MINIMAL(ref, name, file, line, params)                                   \
  ouro_runtime::Scope ouro_here(OURO_SITE(ref, name, file, line, params), nullptr, nullptr, \
                                OURO_FRAME);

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

/* The program's macros are back from here. */
#endif
