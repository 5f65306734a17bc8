/** What is known of a class. */
static final class Shape {
  static final int OPAQUE = 0;
  static final int FIELDS = 1;
  static final int ARRAY = 2;
  static final int ITEMS = 3;
  static final int PAIRS = 4;
  static final int VIEW = 5;
  static final int PRINTED = 6;
  static final int OTHER = 7;
  static final int SUMMARY = 8;

  String name;
  int kind;
  /** For a view, the field that holds what it shows. */
  Field behind;
  /** For a summary, what it shows. */
  String[] paths;
  Field[] fields = {};
  boolean[] masked;
  /** For each field, a hash of how it first looked, and whether it has since looked otherwise. */
  int[] firstLooks;
  boolean[] differs;
  /** Its size can be had at once, and without a lock. */
  boolean hasSize;
  /** It has state besides these fields. */
  boolean partial;
  /** It extends a JDK container, and going through it takes none of the program's code. */
  boolean inherits;
  /** It is an exception whose message takes none of the program's code to get. */
  boolean hasMessage;
  /** The number of openers that were tried. A module that came later may open more. */
  int openers;
}

/** Sorts classes into those that can be asked for their content and those that must be read. */
static final class Shapes extends ClassValue<Shape> {
  /** Going through these takes no lock and calls no code but their own. */
  static final String CONTAINERS =
      "java\\.util\\.((ArrayList|LinkedList|ArrayDeque|PriorityQueue|(Linked)?HashSet|TreeMap"
          + "|EnumMap|\\w+EnumSet|Arrays.ArrayList|ArrayList.SubList|TreeMap.(Values|EntrySet)"
          + "|Properties|Hashtable"
          + "|(Linked|Identity)?HashMap(.(Linked)?(KeySet|Values|EntrySet))?"
          + "|ImmutableCollections.(List|Set|Map|Sub)\\w+|Collections.(Empty|Singleton|Copies)"
          + "(List|Set|Map))|concurrent.(Concurrent(HashMap(.\\w+View)?|Linked(Queue|Deque)"
          + "|SkipListMap)|CopyOnWriteArray(List|Set)))";

  /** These stand in front of another collection, which may be the program's. */
  static final String VIEWS =
      "java\\.util\\.(TreeSet|Vector|Stack|Collections.(Unmodifiable|Synchronized|Checked)\\w+)";

  static final String PRINTABLE =
      "java\\.(lang.Float|net.URI|io.File|util.(UUID|Locale|Currency|regex.Pattern"
          + "|Optional(Int|Long|Double)|concurrent.atomic.(Atomic(Integer|Long|Boolean)"
          + "|LongAdder))|time.(?!Clock|InstantSource)\\w+|nio.(Heap|Direct)ByteBufferR?)"
          + "|sun\\.nio\\.(fs.\\w+Path|cs.(UTF|ISO|US|MS)\\w+)|jdk\\.nio\\.zipfs.ZipPath";

  static final String OTHERS =
      "java\\.(lang.(Class|StringBuilder)|math.Big(Integer|Decimal)|util.(Date|Optional"
          + "|KeyValueHolder|HashMap.Node|(LinkedHash|Tree)Map.Entry|AbstractMap.Simple\\w+"
          + "|concurrent.atomic.AtomicReference))";

  final List<Predicate<Field>> openers = new CopyOnWriteArrayList<>();
  final List<String> secrets = new ArrayList<>();
  final int valueLimit = valueLimit();
  final Mocks mocks = new Mocks();
  final ClassLoader platform = ClassLoader.getSystemClassLoader().getParent();
  int shortestSecret = Integer.MAX_VALUE;

  Shapes() {
    String words = Host.setting(SECRETS_VARIABLE, SECRET_WORDS);
    if (normal(words).equals("off")) return;
    for (String word : words.split(",")) {
      if (normal(word).isEmpty()) continue;
      secrets.add(normal(word));
      shortestSecret = Math.min(shortestSecret, normal(word).length());
    }
  }

  static int valueLimit() {
    long asked = Host.limit(VALUE_LIMIT_VARIABLE, VALUE_CHARACTERS);
    return (int) (asked == 0 ? LARGEST_VALUE_CHARACTERS : Math.min(asked, LARGEST_VALUE_CHARACTERS));
  }

  static String normal(String name) {
    return name.trim().toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  boolean isSecret(String name) {
    if (name.length() < shortestSecret) return false;
    String normal = normal(name);
    for (String word : secrets) {
      if (normal.contains(word)) return true;
    }
    return false;
  }

  boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == platform && platform.getParent() == null;
  }

  Shape of(Class<?> type) {
    Shape shape = get(type);
    if (!shape.partial || shape.openers == openers.size()) return shape;
    remove(type);
    return get(type);
  }

  @Override
  protected Shape computeValue(Class<?> type) {
    Shape shape = new Shape();
    shape.openers = openers.size();
    // A lambda's name holds an address, and getSimpleName may load the outer class.
    String name = type.getName();
    boolean lambda = type.isSynthetic() && name.contains("$$Lambda");
    shape.name = lambda ? "<lambda>" : name.replaceFirst("^.*(\\.|\\$\\d*(?=[^\\d$]))", "");
    int mocked = name.indexOf("$MockitoMock$");
    if (mocked > 0) {
      shape.name = Mocks.label(name.substring(0, mocked).replaceFirst("^.*[.$]", ""));
      return shape;
    }
    shape.paths = Summaries.pathsOf(type);
    shape.hasSize = !Hashtable.class.isAssignableFrom(type) && !name.contains("ConcurrentLinked");
    try {
      if (type.isArray()) shape.kind = Shape.ARRAY;
      else if (Enum.class.isAssignableFrom(type)) shape.kind = Shape.OTHER;
      else if (lambda) shape.kind = Shape.OPAQUE;
      else if (shape.paths != null) shape.kind = Shape.SUMMARY;
      else if (name.equals(Summaries.GSON_MAP)) shape.kind = Shape.PAIRS;
      else if (isJdk(type) && !Throwable.class.isAssignableFrom(type)) sortJdk(type, shape);
      else readFields(type, shape);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
      shape.kind = Shape.OPAQUE;
    }
    return shape;
  }

  static void sortJdk(Class<?> type, Shape shape) throws ReflectiveOperationException {
    String name = type.getName();
    boolean isMap = Map.class.isAssignableFrom(type);
    if (type == Object.class) shape.kind = Shape.FIELDS;
    else if (name.matches(CONTAINERS)) shape.kind = isMap ? Shape.PAIRS : Shape.ITEMS;
    else if (name.matches(OTHERS)) shape.kind = Shape.OTHER;
    else if (name.matches(PRINTABLE)) shape.kind = Shape.PRINTED;
    else if (name.matches(VIEWS) && Peek.UNSAFE != null) {
      Class<?> base = type;
      while (!base.getSuperclass().getName().matches(".*\\.(Object|Abstract\\w+)")) {
        base = base.getSuperclass();
      }
      String field = base == Vector.class ? "elementData" : "c";
      shape.behind = base.getDeclaredField(isMap || type == TreeSet.class ? "m" : field);
      shape.kind = Shape.VIEW;
    }
  }

  void readFields(Class<?> type, Shape shape) throws ReflectiveOperationException {
    List<Field> fields = new ArrayList<>();
    Class<?> owner = type;
    for (; !isJdk(owner); owner = owner.getSuperclass()) {
      int inserted = 0;
      for (Field field : owner.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers()) || field.isSynthetic()) continue;
        if (opens(field)) fields.add(inserted++, field);
        else shape.partial = true;
      }
    }
    if (Throwable.class.isAssignableFrom(type)) {
      shape.hasMessage = type.getMethod("getMessage").getDeclaringClass() == Throwable.class;
      shape.partial |= !shape.hasMessage;
    } else if (owner.getName().matches(CONTAINERS) && iteratesAsJdk(type, owner)) {
      shape.hasSize &= !owner.getName().contains("ConcurrentLinked");
      shape.inherits = true;
    } else {
      shape.partial |= owner != Object.class && !Modifier.isAbstract(owner.getModifiers());
    }
    shape.fields = fields.toArray(new Field[0]);
    shape.firstLooks = new int[fields.size()];
    shape.differs = new boolean[fields.size()];
    shape.masked = new boolean[fields.size()];
    for (int at = 0; at < fields.size(); at++) {
      shape.masked[at] = isSecret(fields.get(at).getName());
    }
    shape.kind = Shape.FIELDS;
  }

  static boolean iteratesAsJdk(Class<?> type, Class<?> container) {
    for (Class<?> owner = type; owner != container; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        if (method.getName().matches("(listI|i)terator|entrySet|size")) return false;
      }
    }
    return true;
  }

  boolean opens(Field field) {
    for (Predicate<Field> opener : openers) {
      if (opener.test(field)) return true;
    }
    return false;
  }
}
