// Calls, their results, and the exceptions that leave them.

// Translation units of one program may differ in these options, and must not share definitions.
#if defined(__cpp_exceptions) && defined(__cpp_rtti)
#define OURO_MODE watching
#define OURO_WATCHES
#elif defined(__cpp_exceptions)
#define OURO_MODE counting
#else
#define OURO_MODE plain
#endif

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
  OURO_PUT(text, "exception: " OURO_NOT_CAPTURED_MARKER);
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

template <class T> OURO_UNCHECKED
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
    const ouro_value value = scalar(*static_cast<const int *>(number));
    ouro_show_signed(text, &value);
  }
  if (!message || !ouro_readable(text, reinterpret_cast<ouro_address>(message), 1, 1)) return;
  char copy[OURO_VALUE_BYTES];
  OURO_PUT(text, ": ");
  ouro_put_bytes(text, copy,
                 ouro_peek(copy, reinterpret_cast<ouro_address>(message), sizeof copy, 1), 0);
}

inline bool watch(const void *, const std::type_info *thrown, void **object, unsigned) {
  if (ouro_mute(1)) return false; // what() and malloc may be wrapped
  if (begins(thrown->name(), "N10__cxxabiv1")) { // pthread_exit, or another language's exception
    flights().thread_exits++;
    return !ouro_mute(0);
  }
  const int error = *ouro_errno(), level = uncaught();
  Flight &flight = flights().nested[level % 2];
  ouro_text text;
  ouro_begin_text(&text, flight.text, flight.text + sizeof flight.text);
  const ouro_size room = text.room;
  if (flight.type != thrown) {
    char *plain = demangle(thrown->name(), nullptr, nullptr, nullptr);
    const char *name = plain ? plain : thrown->name();
    ouro_put_bytes(&text, name, __builtin_strlen(name), 0);
    __builtin_free(plain);
    flight.type = thrown;
    flight.type_size = static_cast<unsigned>(text.at - flight.text);
  }
  text.at = flight.text + flight.type_size;
  if (flight.type_size < room) {
    text.room = room - flight.type_size;
    put_message(&text, thrown, *object);
  }
  flight.size = static_cast<unsigned>(text.at - flight.text);
  flight.level = level;
  ouro_mute(0);
  *ouro_errno() = error;
  return false;
}

#define OURO_WATCHER "N21" OURO_EXPAND(ouro_runtime) "7WatcherE"
static const Matches watcher_methods[5] = {nullptr, nullptr, nullptr, nullptr, watch};
extern OURO_SHARED const TypeInfo watcher_info OURO_SYMBOL("_ZTI" OURO_WATCHER);
__attribute__((__used__))
const TypeInfo watcher_info = {watcher_methods, OURO_WATCHER};
#endif

struct Deduced; // the result type `auto`
struct Unknown;

template <class R> struct Result {
  using Type = Bare<R>;
  static constexpr Kind kind = Shape<Type>::kind;
  static constexpr bool deduced = std::is_same<R, Deduced>::value;
  static constexpr bool unknown = deduced || std::is_same<R, Unknown>::value;
#ifndef OURO_PROBES
  // Content is read while the object lives, and written when the call's locals are gone.
  static constexpr ouro_size bytes =
      deduced || (kind != Kind::opaque && !IsScalar<typename std::remove_const<R>::type>::value)
          ? +OURO_VALUE_BYTES : 1;
#endif
};

inline namespace OURO_MODE {

class Scope : public ouro_call {
 public:
  OURO_APART Scope(const char *where, const ouro_value *given, ouro_renderer *usual, void *frame,
                   void *resume) noexcept {
#ifdef __cpp_exceptions
    flights_ = &flights();
    level_ = uncaught();
    thread_exits_ = flights_->thread_exits;
    ouro_settle();
#endif
    ouro_enter(this, where, given, usual, frame, resume);
  }
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;

  OURO_APART ~Scope() {
#ifdef __cpp_exceptions
    const int level = uncaught();
    if (thread_exits_ != flights_->thread_exits) this->tag = 0; // it never returned
    if (level > level_) note_exception(level);
    else ouro_settle();
#endif
    ouro_leave(this);
  }

#ifdef __cpp_exceptions
  // The call is running on, so whatever was thrown beneath it has been caught.
  void ouro_settle() const {
    if (flights_->nested[0].level > level_) flights_->nested[0].level = 0;
    if (flights_->nested[1].level > level_) flights_->nested[1].level = 0;
  }

 private:
  void note_exception(int level) {
    const Flight &flight = flights_->nested[level % 2];
    this->raised = 1;
    this->result = OURO_VALUE(this->args ? show_unseen : show_unseen_type, 0, nullptr);
    if (flight.level == level)
      this->result =
          OURO_VALUE(ouro_show_ready, this->args ? flight.size : flight.type_size, flight.text);
  }

  Flights *flights_;
  int level_;
  unsigned thread_exits_;
#endif
};

template <class R> class Call : public Scope {
  using Type = Bare<R>;
  template <class T> using Takes = Truth<Result<R>::deduced || std::is_same<T, Type>::value>;
  template <class T> using Decayed = typename std::decay<T>::type;

 public:
  Call(const char *where, const ouro_value *given, void *frame, void *resume) noexcept
      : Scope(where, given,
              std::is_void<R>::value                                   ? ouro_show_void
              : Result<R>::kind == Kind::opaque && !Result<R>::unknown ? show_type<Type>
                                                                       : ouro_show_unread,
              frame, resume) {}

  template <class T> If<!IsScalar<T>::value> keep(const T &kept) { keep_object(kept); }
#ifdef OURO_PROBES
  template <class T> If<IsScalar<T>::value> keep(T kept) {
    const ouro_value value = ouro_runtime::scalar(kept);
    ouro_keep_object(this, &value);
  }
  template <class T> void keep_object(const T &kept) {
    const ouro_value value = described<T>(ouro_runtime::address_of(kept),
                                          std::is_reference<R>::value ? OURO_ALIASED : 0);
    ouro_keep_object(this, &value);
  }
#else
  template <class T> If<IsScalar<T>::value> keep(T kept) {
    this->result = ouro_runtime::scalar(kept);
  }

  // Also for a returned reference, which may name something that is unset.
  template <class T> void keep_object(const T &kept) {
    if (Shape<T>::kind == Kind::opaque) {
      this->result.show = show_type<T>;
    } else if (this->state == OURO_WRITTEN) {
      const int error = *ouro_errno();
      ouro_text text;
      ouro_begin_text(&text, shown_, shown_ + sizeof shown_);
      ouro_runtime::put_object(&text, kept);
      this->result = {ouro_show_ready, static_cast<ouro_u64>(text.at - shown_), shown_};
      *ouro_errno() = error;
    }
  }
#endif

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

#ifndef OURO_PROBES
  char shown_[Result<R>::bytes];
#endif
};

#ifdef OURO_PROBES
// Nothing can tell that a small struct of plain data was copied once more.
template <class T, bool = std::is_class<T>::value && Usable<T>::value> struct Quiet
    : Truth<Shape<T>::quiet> {};
template <class T> struct Quiet<T, true>
    : Truth<Shape<T>::quiet || (__is_aggregate(T) && __is_trivially_copyable(T) &&
                                __is_trivially_constructible(T, T &&) && sizeof(T) <= 512)> {};
template <class T> using Readable =
    Truth<Shape<T>::kind != Kind::opaque || std::is_class<T>::value>;
#else
template <class T> using Quiet = Truth<Shape<T>::quiet>;
template <class T> using Readable = Truth<Shape<T>::kind != Kind::opaque>;
#endif

// `return keeper, expression` passes through one of these operators if the result can be shown
// and moving it changes nothing. Else the comma is the built-in one, which keeps elision.
template <class R, class = void> struct Keeper { Call<R> &call; };
template <class R> struct Keeper<R, If<Quiet<If<!std::is_reference<R>::value, Bare<R>>>::value>> {
  Call<R> &call;
  Bare<R> operator,(Bare<R> result) const {
    call.keep(result);
    return result;
  }
};
template <class R> struct Keeper<R &, If<Readable<Bare<R>>::value>> {
  Call<R &> &call;
  R &operator,(R &result) const {
    if (std::is_const<R>::value || !may_race<Bare<R>>()) call.keep_object(result);
    return result;
  }
};
template <> struct Keeper<Deduced> {
  Call<Deduced> &call;
  template <class T, class = If<Quiet<T>::value>> T operator,(T result) const {
    call.keep(result);
    return result;
  }
};
template <class R> Keeper<R> ouro_keeper(Call<R> &call) { return {call}; }

#if defined(OURO_PROBES) && defined(__cpp_exceptions)
// Ends a watch from inside its handler.
template <class = void> void ouro_watch_raised(ouro_call *call, const char *expression) {
  char words[OURO_VALUE_BYTES];
  ouro_value value = OURO_VALUE(ouro_show_type, 0, "raised exception");
#ifdef OURO_WATCHES
  try {
    throw;
  } catch (const std::exception &raised) {
    char *plain = demangle(typeid(raised).name(), nullptr, nullptr, nullptr);
    __builtin_snprintf(words, sizeof words, "raised %s: %s", plain ? plain : "exception",
                       raised.what());
    __builtin_free(plain);
    value.type = words;
  } catch (...) {
  }
#endif
  (void)words;
  ouro_end_watch(call, expression, &value);
}
#endif

} // namespace OURO_MODE
