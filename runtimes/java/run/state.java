/** Makes values into JSON to be compared or written later. Each character of it is one byte. */
static final class Texts {
  static final ClassValue<Boolean> MUTABLE = new ClassValue<Boolean>() {
    @Override
    protected Boolean computeValue(Class<?> type) {
      return !Enum.class.isAssignableFrom(type) && !type.getName().matches(
          ".*\\$\\$Lambda.*|sun.nio.(fs|cs).*|java\\.(lang.(String|Boolean|Character|Byte|Short|Integer|Long"
              + "|Float|Double|Class)|(math|time)\\..*|net.URI|io.File|util.(UUID|Locale|Currency|Optional.*"
              + "|regex.Pattern))");
    }
  };

  final Values line;

  Texts(Shapes shapes) {
    line = new Values(shapes);
  }

  boolean isMutable(Object value) {
    return value != null && MUTABLE.get(value.getClass());
  }

  static String of(Line line) {
    return new String(line.bytes, 0, line.length, StandardCharsets.ISO_8859_1);
  }

  Line render(Object value, boolean masked, boolean steady) {
    line.clear().raw("\"");
    line.steady = steady;
    line.value(value, masked);
    return line.raw("\"");
  }

  String shown(Object value) {
    return of(render(value, false, false));
  }

  String steady(Object value, boolean masked) {
    return of(render(value, masked, true));
  }

  /** As `steady`, in a form that is not taken for one of the program's strings. */
  byte[] shot(Object value, boolean masked) {
    return render(value, masked, true).toBytes();
  }

  String named(String name, Object value) {
    return steady(value, line.shapes.isSecret(name));
  }

  String raised(Throwable thrown) {
    line.clear().raw("\"<raised ");
    line.failure(thrown, false);
    return of(line.raw(">\""));
  }

  /** Adds a key to a record, unless that would be too long. */
  static void add(Line record, String key, String json) {
    if (record.length + json.length() < RECORD_BYTES - 16) record.raw(",\"").raw(key).raw("\":").raw(json);
  }

  /** As `add`, with those of the members that fit. */
  static void addObject(Line record, String key, Map<String, String> members) {
    if (members == null || members.isEmpty()) return;
    int start = record.length;
    int opened = record.raw(",\"").raw(key).raw("\":{").length;
    for (Map.Entry<String, String> member : members.entrySet()) {
      int before = record.length;
      record.raw(before == opened ? "\"" : ",\"").text(member.getKey(), VALUE_CHARACTERS);
      record.raw("\":").raw(member.getValue());
      if (record.length >= record.most) record.length = before;
    }
    if (record.length == opened) record.length = start;
    else record.raw("}");
  }
}

/** The receiver or an argument as it was at entry. It keeps none of the program's objects alive. */
static final class Snapshot {
  final String name;
  final Reference<Object> object;
  /** Null for what a constructor is building. */
  final Object[] parts;

  Snapshot(String name, Object value, boolean isNew, Texts texts) {
    this.name = name;
    object = new WeakReference<>(value);
    parts = isNew ? null : partsOf(value, texts);
  }

  /** Its first fields or elements, then the whole if there is more to it. */
  static Object[] partsOf(Object value, Texts texts) {
    Shape shape = texts.line.shapes.of(value.getClass());
    boolean isArray = shape.kind == Shape.ARRAY;
    int count = Math.min(isArray ? Array.getLength(value) : shape.fields.length, COMPARED_FIELDS);
    Object[] parts = new Object[count + 1];
    try {
      for (int at = 0; at < count; at++) {
        Object part = isArray ? Array.get(value, at) : shape.fields[at].get(value);
        boolean masked = !isArray && shape.masked[at];
        // Most fields are numbers or strings, which need showing only if they change.
        parts[at] = !masked && Values.isScalar(part) ? part : texts.shot(part, masked);
      }
    } catch (ReflectiveOperationException closed) {
      // The shape holds only fields that were opened.
    }
    if (!isArray && (shape.kind != Shape.FIELDS || shape.inherits)) parts[count] = texts.shot(value, false);
    return parts;
  }

  static void addChanges(Line record, List<Snapshot> snapshots, Texts texts) {
    Map<String, String> changed = new LinkedHashMap<>();
    Map<String, String> fields = new LinkedHashMap<>();
    for (Snapshot snapshot : snapshots) {
      Object value = snapshot.object.get();
      if (value != null && (snapshot.parts == null || snapshot.differs(value, texts, fields))) {
        changed.put(snapshot.name, texts.shown(value));
      }
    }
    Texts.addObject(record, "cf", fields);
    Texts.addObject(record, "ch", changed);
  }

  boolean differs(Object value, Texts texts, Map<String, String> fields) {
    Object[] now = partsOf(value, texts);
    if (now.length != parts.length || Arrays.deepEquals(parts, now)) return false;
    Shape shape = texts.line.shapes.of(value.getClass());
    for (int at = 0; at < now.length - 1 && fields.size() < ITEMS_PER_LEVEL; at++) {
      if (Objects.deepEquals(parts[at], now[at])) continue;
      String key = shape.kind == Shape.ARRAY ? name + "[" + at + "]" : name + "." + shape.fields[at].getName();
      fields.put(key, "[" + json(parts[at], texts) + "," + json(now[at], texts) + "]");
    }
    return true;
  }

  static String json(Object part, Texts texts) {
    if (!(part instanceof byte[])) return texts.steady(part, false);
    return new String((byte[]) part, StandardCharsets.ISO_8859_1);
  }
}

/** Numbers objects in the order that they are met, and lets them be collected. */
static final class Identities {
  final Map<Key, Long> numbers = new HashMap<>();
  final ReferenceQueue<Object> collected = new ReferenceQueue<>();
  long last;

  synchronized long of(Object value) {
    for (Object gone = collected.poll(); gone != null; gone = collected.poll()) numbers.remove(gone);
    Key key = new Key(value, collected);
    Long number = numbers.get(key);
    if (number != null) return number;
    numbers.put(key, ++last);
    return last;
  }

  static final class Key extends WeakReference<Object> {
    final int hash;

    Key(Object value, ReferenceQueue<Object> queue) {
      super(value, queue);
      hash = System.identityHashCode(value);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return other == this || get() != null && get() == ((Key) other).get();
    }
  }
}
