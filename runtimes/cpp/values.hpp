// Shows numbers, strings and the containers of the standard library.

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
  return OURO_VALUE(sizeof(T) > 8              ? show_type<T>
                    : std::is_signed<T>::value ? ouro_show_signed
                                               : ouro_show_unsigned,
                    static_cast<ouro_u64>(number), nullptr);
}
template <class T> If<std::is_floating_point<T>::value, ouro_value> scalar(T number) {
  ouro_value value =
      OURO_VALUE(sizeof(T) <= sizeof(float) ? ouro_show_float : ouro_show_double, 0, nullptr);
  double wide = static_cast<double>(number);
  __builtin_memcpy(&value.bits, &wide, sizeof wide);
  return value;
}
#ifdef OURO_PROBES
template <class T> ouro_value described(ouro_u64 bits, int flags);
template <class T> If<std::is_pointer<T>::value, ouro_value> scalar(T pointer) {
  return described<T>(reinterpret_cast<ouro_address>(pointer), OURO_HELD);
}
template <class T> If<std::is_enum<T>::value, ouro_value> scalar(T choice) {
  return described<T>(static_cast<ouro_u64>(choice), OURO_HELD);
}
#else
template <class T> If<std::is_pointer<T>::value, ouro_value> scalar(T pointer) {
  return {!pointer ? show_pointer<T> : std::is_same<T, const char *>::value ? ouro_show_string
          : std::is_same<T, char *>::value ? ouro_show_buffer : show_pointer<T>,
          reinterpret_cast<ouro_address>(pointer), nullptr};
}
template <class T> If<std::is_enum<T>::value, ouro_value> scalar(T choice) {
  return ouro_runtime::scalar(+static_cast<typename std::underlying_type<T>::type>(choice));
}
#endif
inline ouro_value scalar(decltype(nullptr)) { return OURO_VALUE(show_pointer<void *>, 0, nullptr); }
inline ouro_value scalar(bool truth) { return OURO_VALUE(ouro_show_bool, truth, nullptr); }
inline ouro_value scalar(char letter) {
  return OURO_VALUE(ouro_show_char, static_cast<ouro_u64>(letter), nullptr);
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
  if (!ouro_readable(text, ouro_runtime::address_of(pair), sizeof pair, text->wary))
    return ouro_show_unread(text, nullptr);
  ouro_runtime::put_object(text, pair.first);
  ouro_put(text, between, 2);
  if (ouro_runtime::is_secret(text, pair.first)) OURO_PUT(text, OURO_MASKED_MARKER);
  else ouro_runtime::put_object(text, pair.second);
}

template <class T> void put_item(ouro_text *text, const T &item, std::true_type /* of a map */) {
  ouro_runtime::put_pair(text, item, ": ");
}
template <class T> void put_item(ouro_text *text, const T &item, std::false_type) {
  ouro_runtime::put_object(text, item);
}

template <class Item> void put_row(ouro_text *text, ouro_address at, ouro_size size) {
  ouro_list list;
  for (ouro_open_list(text, &list, size, '['); ouro_next_item(text, &list); at += sizeof(Item))
    ouro_runtime::put<Item>(text, at);
  ouro_close_list(text, &list, ']');
}

template <class T> void put_content(ouro_text *text, const T &object, Tag<Kind::scalar>) {
  typename Stored<T>::type raw;
  ouro_peek(&raw, ouro_runtime::address_of(object), sizeof raw, 0);
  const ouro_value value = Stored<T>::value(raw);
  value.show(text, &value);
}
template <class T> void put_content(ouro_text *text, const T &chars, Tag<Kind::chars>) {
  ouro_put_string(text, address_of(chars), ouro_peek(nullptr, address_of(chars), sizeof chars, 1),
                  0);
}
template <class Item, ouro_size N>
void put_content(ouro_text *text, const Item (&items)[N], Tag<Kind::array>) {
  put_row<Item>(text, ouro_runtime::address_of(items), N);
}
template <class T, Kind K>
If<K == Kind::string || K == Kind::view> put_content(ouro_text *text, const T &string, Tag<K>) {
  // A size of -1 would mean "up to a NUL".
  ouro_put_string(text, reinterpret_cast<ouro_address>(string.data()), string.size() << 1 >> 1,
                  text->wary || K == Kind::view);
}
template <class T, class = void> struct IsSorted : std::false_type {};
template <class T> struct IsSorted<T, If<sizeof(typename T::key_compare) != 0>> : std::true_type {};
// The first item's address, without a reference to what may not be there.
template <class T> auto start_of(const T &items, int) -> decltype(items.data()) {
  return items.data();
}
template <class T> auto start_of(const T &items, long) -> decltype(items.begin()) {
  return items.begin();
}
template <class T, Kind K> using IsRow =
    Truth<K >= Kind::vector && K <= Kind::span &&
          !(K == Kind::vector && std::is_same<typename T::value_type, bool>::value)>;
template <class T, Kind K>
If<IsRow<T, K>::value> put_items(ouro_text *text, const T &items, Tag<K>) {
  const int wary = text->wary;
  text->wary = wary || K == Kind::span;
  put_row<typename T::value_type>(
      text, reinterpret_cast<ouro_address>(ouro_runtime::start_of(items, 0)), items.size());
  text->wary = wary;
}
// Stepping through nodes or bits follows pointers, which can be checked only where their order is
// known.
template <class T, Kind K>
If<!IsRow<T, K>::value> put_items(ouro_text *text, const T &items, Tag<K>) {
#if defined(OURO_PROBES) && defined(__GLIBCXX__) && !defined(_GLIBCXX_DEBUG)
  const int nodes = K < Kind::list ? 0 : IsSorted<T>::value ? OURO_TREE_NODES : OURO_LINKED_NODES;
#else
  const int nodes = 0;
#endif
  if (text->wary && !nodes) return ouro_show_unread(text, nullptr);
  auto next = items.begin();
  ouro_list list;
  ouro_open_list(text, &list, items.size(), K >= Kind::set ? '{' : '[');
  while (ouro_next_item(text, &list)) {
#ifdef OURO_PROBES
    if (nodes && !ouro_step_node(text, &next, nodes, list.index > 1)) {
      ouro_show_unread(text, nullptr);
      break;
    }
#endif
    if (!nodes && list.index > 1) ++next;
    ouro_runtime::put_item<typename T::value_type>(text, *next, Truth<K == Kind::map>());
  }
  ouro_close_list(text, &list, K >= Kind::set ? '}' : ']');
}
template <class T, Kind K> If<(K >= Kind::vector && K <= Kind::map)> put_content(ouro_text *text,
                                                                                 const T &items,
                                                                                 Tag<K> kind) {
  ouro_runtime::put_items(text, items, kind);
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
  if (I == OURO_ITEMS_PER_LEVEL) return (void)ouro_put_bytes(text, OURO_CUT_MARKER, 3, 0);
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
// The flag follows the value. It is read as a byte, since it may be unset.
template <class T> void put_content(ouro_text *text, const T &maybe, Tag<Kind::optional>) {
  using Item = Bare<typename T::value_type>;
  const ouro_address at = ouro_runtime::address_of(maybe);
  if (ouro_peek(nullptr, at + sizeof(Item), 1, 1)) ouro_runtime::put<Item>(text, at);
  else OURO_PUT(text, "nullopt");
}
// Whichever type a variant holds lies at its start.
template <template <class...> class C, class... A>
void put_content(ouro_text *text, const C<A...> &choice, Tag<Kind::variant>) {
  void (*const puts[])(ouro_text *, ouro_address) = {put<Bare<A>>...};
  if (choice.index() < sizeof...(A)) puts[choice.index()](text, ouro_runtime::address_of(choice));
  else OURO_PUT(text, "<valueless>");
}
template <class T> void put_content(ouro_text *text, const T &owner, Tag<Kind::owner>) {
  const ouro_value value = OURO_VALUE(nullptr, static_cast<bool>(owner), nullptr);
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

template <class T> using Changeable = Truth<std::is_lvalue_reference<T>::value &&
                                            !std::is_const<Unreferenced<T>>::value>;

// Whether another thread may be changing a T that is shared, under a lock which we do not hold.
template <class T> bool may_race() {
  return Shape<T>::kind != Kind::opaque && Shape<T>::kind != Kind::scalar && ouro_has_threads();
}

#ifndef OURO_PROBES
template <class T> void put(ouro_text *text, ouro_address at) {
  put_shown<T>(text, at, Truth<Shape<T>::kind != Kind::opaque>());
}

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
#endif
