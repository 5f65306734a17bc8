// Tells the recorder what a type is. A class or enum in a wrapped file has an `ouro_list`.

template <class T> struct Of {};

// Whether asking about a type is harmless: a template may need its arguments to be complete.
template <class T, bool = std::is_class<T>::value> struct Askable : std::true_type {};
template <class T, bool = Askable<T>::value> struct Whole
    : Truth<!std::is_class<T>::value || Usable<T>::value> {};
template <class T> struct Whole<T, false> : std::false_type {};
template <template <class...> class C, class... A> struct Askable<C<A...>, true>
    : Truth<kind_of<C>() != Kind::opaque || All<Whole<Bare<A>>::value...>::value> {};

template <class T> static void describe(ouro_type *type);

template <class T> static void list(ouro_visitor *visitor, ouro_address at) {
  ouro_list_of(Of<T>(), visitor, reinterpret_cast<const T *>(at));
}
template <class T> static auto lister(int)
    -> decltype(ouro_list_of(Of<T>(), nullptr, static_cast<const T *>(nullptr)), +list<T>) {
  return list<T>;
}
template <class T> static ouro_lister *lister(long) { return nullptr; }

template <class T, bool = std::is_enum<T>::value> struct Number { using type = T; };
template <class T> struct Number<T, true> : std::underlying_type<T> {};

template <class T>
static void describe_target(ouro_type *type, std::true_type /* it can be read */) {
  type->item.type = reinterpret_cast<const char *>(describe<Bare<T>>);
  type->is_constant = std::is_const<T>::value;
}
template <class T> static void describe_target(ouro_type *type, std::false_type) {
  type->item.show = nullptr;
}
template <class T> static void describe_pointer(ouro_type *type) {
  type->kind = std::is_same<T, const char>::value ? OURO_STRING
               : std::is_same<T, char>::value || std::is_same<Bare<T>, unsigned char>::value
                   ? OURO_BUFFER
                   : OURO_POINTER;
  type->size = sizeof(void *);
  describe_target<T>(
      type,
      Truth<std::is_object<T>::value && !std::is_volatile<T>::value && !std::is_array<T>::value>());
}

template <class T> static void describe_as(ouro_type *type, Of<T *>, Tag<Kind::scalar>) {
  describe_pointer<T>(type);
}
static inline void describe_as(ouro_type *type, Of<decltype(nullptr)>, Tag<Kind::scalar>) {
  describe_pointer<void>(type);
}
template <class T> static void describe_as(ouro_type *type, Of<T>, Tag<Kind::scalar>) {
  type->kind = std::is_same<T, bool>::value ? OURO_BOOL : std::is_same<T, char>::value ? OURO_CHAR
               : std::is_floating_point<T>::value ? OURO_REAL
               : std::is_signed<typename Number<T>::type>::value ? OURO_SIGNED : OURO_UNSIGNED;
  type->size = sizeof(T);
  type->list = lister<T>(0);
}
// In libstdc++ and libc++, unique_ptr and shared_ptr begin with the pointer.
template <class T> static void describe_as(ouro_type *type, Of<T>, Tag<Kind::owner>) {
  describe_pointer<typename T::element_type>(type);
  type->is_owner = 1;
}
template <class Item, ouro_size N, Kind K>
static void describe_as(ouro_type *type, Of<Item[N]>, Tag<K>) {
  type->kind = OURO_ARRAY;
  type->size = sizeof(Item[N]);
  type->count = N;
  describe_target<Item>(type, std::true_type());
}
template <class T> static void put_library(ouro_text *text, ouro_address at) {
  put_shown<T>(text, at, std::true_type());
}
template <class T, Kind K>
static If<!std::is_array<T>::value> describe_as(ouro_type *type, Of<T>, Tag<K>) {
  type->kind = OURO_LIBRARY;
  type->size = sizeof(T);
  type->put = put_library<T>;
}
template <class T> static void describe_class(ouro_type *, std::false_type) {}
template <class T> static void describe_class(ouro_type *type, std::true_type) {
  type->kind = OURO_RECORD;
  type->size = sizeof(T);
  type->align = alignof(T);
  type->is_polymorphic = __is_polymorphic(T);
  type->list = lister<T>(0);
}
template <class T> static void describe_by(ouro_type *type, std::true_type /* it has a shape */) {
  ouro_runtime::describe_as(type, Of<T>(), Tag<Shape<T>::kind>());
}
template <class T> static void describe_by(ouro_type *type, std::false_type) {
  describe_class<T>(type, Truth<std::is_class<T>::value && Whole<T>::value>());
}
template <class T> static void describe(ouro_type *type) {
  type->name = __PRETTY_FUNCTION__;
  describe_by<T>(type, Truth<Shape<T>::kind != Kind::opaque>());
}

template <class T> ouro_value described(ouro_u64 bits, int flags) {
  return {ouro_show_object, bits, reinterpret_cast<const char *>(describe<T>),
          static_cast<ouro_u64>(OURO_DESCRIBED | flags), nullptr};
}

template <class T> void put(ouro_text *text, ouro_address at) {
  const ouro_value value = described<T>(at, 0);
  ouro_show_object(text, &value);
}

template <class Declared, bool Guarded = false, bool Wary = false, int Flags = 0, class T>
ouro_value ouro_argument(T &object) {
  return described<Bare<T>>(ouro_runtime::address_of(object),
                            Flags | (Wary ? OURO_DOUBTFUL : 0) |
                                (std::is_lvalue_reference<Declared>::value ? OURO_ALIASED : 0) |
                                (Changeable<Declared>::value ? OURO_CHANGEABLE | OURO_CONTENDED
                                 : Guarded                   ? OURO_CONTENDED
                                                             : 0));
}
template <class T> ouro_value ouro_local_value(const T &object) {
  return described<T>(ouro_runtime::address_of(object), OURO_DOUBTFUL);
}
template <class T> ouro_value ouro_receiver(T *self, int flags) {
  return described<T *>(reinterpret_cast<ouro_address>(self), OURO_HELD | OURO_RECEIVER | flags);
}

template <class T>
inline void ouro_field(ouro_visitor *visitor, const char *name, const T &field, bool refers) {
  ouro_visit(visitor, name, describe<T>, reinterpret_cast<ouro_address>(__builtin_addressof(field)),
             refers ? OURO_DOUBTFUL : 0);
}
template <class T> inline void ouro_bits(ouro_visitor *visitor, const char *name, T field) {
  ouro_visit(visitor, name, describe<T>, static_cast<ouro_u64>(field), OURO_HELD);
}

template <class Action> struct Finally {
  Action &action;
  ~Finally() { action(); }
};
