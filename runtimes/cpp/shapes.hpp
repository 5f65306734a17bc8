// Which library types show their content. They are known by their names, so none is included.

template <bool Holds, class T = void> using If = typename std::enable_if<Holds, T>::type;
template <bool Holds> using Truth = std::integral_constant<bool, Holds>;
template <class T> using Unreferenced = typename std::remove_reference<T>::type;
template <class T> using Bare = typename std::remove_const<Unreferenced<T>>::type;
template <bool...> struct Truths {};
template <bool... Each> using All = std::is_same<Truths<true, Each...>, Truths<Each..., true>>;

enum class Kind {
  opaque, scalar, chars, array, string, view, vector, block, span, deque, list, set, map,
  pair, tuple, optional, variant, owner, policy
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
         : ends(name, "::variant]")                                   ? Kind::variant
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
    typename std::conditional<K == Kind::pair || K == Kind::tuple || K == Kind::variant,
                              Product<T, K, A...>,
    typename std::conditional<K == Kind::string || K == Kind::view || K == Kind::owner,
                              Leaf<T, K, A...>, Family<T, K, A...>>::type>::type>::type;
template <template <class...> class C, class... A>
struct Shape<C<A...>> : ShapeOf<C<A...>, kind_of<C>(), A...> {};
template <template <class, ouro_size> class C, class Item, ouro_size N>
struct Shape<C<Item, N>> : ShapeOf<C<Item, N>, sized_kind_of<C>(), Item> {};
template <class Item, ouro_size N> struct Shape<Item[N]>
    : Traits<std::is_same<Item, char>::value ? Kind::chars
             : Usable<Item>::value ? Kind::array : Kind::opaque, true, false> {};
