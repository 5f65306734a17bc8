/** A line that can show values. */
static final class Values extends Line {
  static final int MAX_DEPTH = 6;
  /** The characters that a field gets, at the least, of an object that does not fit. */
  static final int SHARE = 28;
  /** The characters kept for a collection's length. */
  static final int LENGTH_ROOM = 16;
  /** Stands for a value that was not captured. */
  static final Object UNREAD = new Object();

  final Shapes shapes;
  /** The objects that enclose the one being shown. */
  final Object[] path = new Object[MAX_DEPTH];
  /** The value did not fit, and is being shown again with its room shared out. */
  boolean tight;
  /** Fields keep their order, so that the text can be compared with an earlier one. */
  boolean steady;

  Values(Shapes shapes) {
    this.shapes = shapes;
  }

  void failure(Throwable thrown, boolean typeOnly) {
    text(shapes.of(thrown.getClass()).name, shapes.valueLimit);
    if (typeOnly) return;
    String message;
    try {
      shapes.mocks.look();
      message = shapes.mocks.has(thrown) ? null : thrown.getMessage();
    } catch (Throwable failed) {
      message = NOT_CAPTURED_MARKER;
    }
    if (message == null || message.isEmpty()) return;
    put(": ");
    put(message);
  }

  /** Adds a value, and gives its length in characters. */
  int value(Object value, boolean masked) {
    int start = length;
    begin(shapes.valueLimit);
    tight = false;
    show(value, masked, 0);
    if (cut || tight) {
      length = start;
      begin(shapes.valueLimit);
      tight = true;
      show(value, masked, 0);
    }
    return shapes.valueLimit - room;
  }

  /** Shows a value in no more than `share` of the room, so that a cut in it spares what follows. */
  void showWithin(int share, Object value, boolean masked, int depth) {
    int spare = tight && !cut ? Math.max(0, room - Math.max(share, 1)) : 0;
    room -= spare;
    show(value, masked, depth);
    room += spare;
    if (spare > 0) cut = cut && isFull();
  }

  /** Shows what a mere wrapper holds, which is no level deeper. */
  void showInPlaceOf(Object held, int depth) {
    if (held == path[depth - 1]) put("<cycle>");
    else show(held, false, held == null || shapes.of(held.getClass()).paths == null ? depth - 1 : depth);
  }

  /** The cut that gives a whole length, if that is known. */
  static String rest(int size) {
    return size < 0 ? CUT_MARKER : CUT_MARKER.concat("(len ").concat(Integer.toString(size)).concat(")");
  }

  void show(Object value, boolean masked, int depth) {
    if (cut) return;
    if (masked) put(MASKED_MARKER);
    else if (value == null) put("null");
    else if (value instanceof String) quoted((String) value, '"');
    else if (value instanceof Integer) whole((Integer) value);
    else if (value instanceof Long) whole((Long) value);
    else if (value instanceof Boolean || value instanceof Double) put(value.toString());
    else if (value instanceof Byte || value instanceof Short) whole(((Number) value).intValue());
    else if (value instanceof Character) quoted(value.toString(), '\'');
    else if (value == UNREAD) put(NOT_CAPTURED_MARKER);
    else object(value, depth);
  }

  void whole(long number) {
    if (number < 0 || room <= 20 || isFull()) {
      put(Long.toString(number));
      return;
    }
    int before = length;
    room -= number(number).length - before;
  }

  void quoted(CharSequence text, char quote) {
    put(quote);
    String rest = tight && room >= SHARE / 2 + 3 ? rest(text.length()) : null;
    for (int at = quote == '"' ? putPlain(text, SHARE) : 0; at < text.length() && !cut; ) {
      int width = isPlain(text.charAt(at)) || text.charAt(at) > 0x7f ? 1 : 6;
      if (rest != null && room <= rest.length() + width && widthFrom(text, at) >= room) {
        put(rest);
        break;
      }
      int point = text.charAt(at++);
      if (isPlain(point) && point != quote) {
        put(point);
        continue;
      }
      point = Character.codePointAt(text, at - 1);
      at += Character.charCount(point) - 1;
      int named = "\n\r\t\\".indexOf(point);
      if (named >= 0 || point == quote) {
        put('\\');
        put(named >= 0 ? "nrt\\".charAt(named) : quote);
      } else if (point < ' ' || point == 0x7f || isSurrogate(point)) {
        put("\\u");
        put(Integer.toHexString(0x10000 | point).substring(1));
      } else {
        put(point);
      }
    }
    put(quote);
  }

  /** The characters that the rest of a string takes, counted no further than the room. */
  int widthFrom(CharSequence text, int from) {
    int width = 0;
    for (int at = from; at < text.length() && width < room; at++) {
      char unit = text.charAt(at);
      if ("\n\r\t\\\"".indexOf(unit) >= 0) width += 2;
      else if (!Character.isLowSurrogate(unit)) width += unit < ' ' ? 6 : 1;
    }
    return width;
  }

  void object(Object value, int depth) {
    for (int at = 0; at < depth; at++) {
      if (path[at] == value) {
        put("<cycle>");
        return;
      }
    }
    if (depth == MAX_DEPTH) {
      put(CUT_MARKER);
      return;
    }
    int lengthBefore = length;
    int roomBefore = room;
    path[depth] = value;
    if (depth == 0) shapes.mocks.look();
    try {
      content(value, shapes.of(value.getClass()), depth + 1);
    } catch (Exception | LinkageError changedMeanwhile) {
      if (cut) return;
      length = lengthBefore;
      room = roomBefore;
      put(NOT_CAPTURED_MARKER);
    } finally {
      path[depth] = null;
    }
  }

  void content(Object value, Shape shape, int depth) throws ReflectiveOperationException {
    boolean isAsked = shape.kind > Shape.ARRAY || shape.inherits || shape.hasMessage;
    if (isAsked && shapes.mocks.has(value)) {
      put(Mocks.label(shape.name));
      return;
    }
    switch (shape.kind) {
      case Shape.FIELDS: fields(value, shape, depth); break;
      case Shape.ARRAY: array(value, Array.getLength(value), depth); break;
      case Shape.ITEMS: items((Collection<?>) value, shape, depth); break;
      case Shape.PAIRS: pairs((Map<?, ?>) value, shape, depth); break;
      case Shape.VIEW: view(value, shape, depth); break;
      case Shape.PRINTED: put(value.toString()); break;
      case Shape.OTHER: other(value, shape, depth); break;
      case Shape.SUMMARY: Summaries.show(this, value, shape, depth); break;
      default: opaque(shape);
    }
  }

  void opaque(Shape shape) {
    put(shape.name);
    if (!shape.name.startsWith("<")) put("(".concat(NOT_CAPTURED_MARKER).concat(")"));
  }

  /** Writes what comes before an item, and says whether the item is to be shown. */
  boolean next(int index, int size) {
    if (index > 0) put(", ");
    boolean isLast = index == size - 1 && room > 6;
    if (index < ITEMS_PER_LEVEL && (!tight || isLast || room > LENGTH_ROOM + 6)) return !cut;
    put(rest(size));
    return false;
  }

  /** The room for an item, which leaves enough to give the length after it. */
  int shareOf(int index, int size) {
    return room - (index == size - 1 ? 1 : LENGTH_ROOM);
  }

  void fields(Object value, Shape shape, int depth) throws ReflectiveOperationException {
    put(shape.name);
    put('(');
    int index = 0;
    String message = shape.hasMessage ? ((Throwable) value).getMessage() : null;
    if (message != null && index++ == 0) quoted(message, '"');
    int count = Math.min(shape.fields.length, COMPARED_FIELDS);
    if (count > ITEMS_PER_LEVEL && depth == 1 && !tight && !cut) {
      tight = cut = true;
      return;
    }
    Object[] held = tight && !cut && room > SHARE ? new Object[count] : null;
    for (int at = 0; held != null && at < count; at++) held[at] = shape.fields[at].get(value);
    int[] needs = held == null ? null : measure(held, shape, depth);
    int[] order = held == null ? null : mostTellingFirst(held, shape, needs);
    for (int at = 0; at < count; at++) {
      int field = order == null ? at : order[at];
      String name = shape.fields[field].getName();
      if (index++ > 0) put(", ");
      if (cut || at == ITEMS_PER_LEVEL || tight && room < name.length() + 6) {
        put(CUT_MARKER);
        put(')');
        return;
      }
      put(name);
      put('=');
      int others = 0;
      for (int later = at + 1; needs != null && later < Math.min(count, ITEMS_PER_LEVEL); later++) {
        others += needs[order == null ? later : order[later]];
      }
      int share = Math.min(room - 4, Math.max(SHARE, room - others - 4));
      showWithin(share, held != null ? held[field] : shape.fields[field].get(value), shape.masked[field], depth);
    }
    if (shape.inherits || shape.partial) put(index > 0 ? ", " : "");
    if (shape.inherits && value instanceof Map) pairs((Map<?, ?>) value, shape, depth);
    else if (shape.inherits) items((Collection<?>) value, shape, depth);
    if (shape.inherits && shape.partial) put(", ");
    if (shape.partial) put(NOT_CAPTURED_MARKER);
    put(')');
  }

  static boolean isScalar(Object value) {
    return value == null || value instanceof String || value instanceof Integer || value instanceof Boolean
        || value instanceof Long || value instanceof Character || value instanceof Byte || value instanceof Double;
  }

  /** About the room that each field needs, up to a share. Notes which fields differ from before. */
  int[] measure(Object[] held, Shape shape, int depth) {
    int[] needs = new int[held.length];
    for (int at = 0; at < held.length; at++) {
      Object value = held[at];
      boolean isScalar = isScalar(value);
      int need = SHARE;
      if (value instanceof String) need = widthFrom((String) value, 0) + 2;
      else if (isScalar) need = String.valueOf(value).length() + (value instanceof Character ? 2 : 0);
      if (shape.masked[at]) need = MASKED_MARKER.length();
      needs[at] = Math.min(need, SHARE) + shape.fields[at].getName().length() + 3;
      if (steady || shape.differs[at] || shape.masked[at] || !isScalar && depth > 1) continue;
      int look = (value == null ? 0 : isScalar ? value.hashCode() : lookOf(value, depth)) * 2 + 1;
      if (shape.firstLooks[at] == 0) shape.firstLooks[at] = look;
      else if (shape.firstLooks[at] != look) shape.differs[at] = true;
    }
    return needs;
  }

  /** A hash of how an object starts, found by showing it and taking that back. */
  int lookOf(Object value, int depth) {
    int start = length;
    int roomBefore = room;
    tight = false;
    begin(SHARE * 2);
    show(value, false, depth);
    int look = 0;
    while (length > start) look = look * 31 + bytes[--length];
    tight = true;
    begin(roomBefore);
    return look;
  }

  /** Fields that have differed, then those that hold something. Null if all have room as they are. */
  int[] mostTellingFirst(Object[] held, Shape shape, int[] needs) {
    int total = 0;
    for (int need : needs) total += need;
    if (total < room && needs.length <= ITEMS_PER_LEVEL) return null;
    int[] order = new int[needs.length];
    for (int at = 0; at < order.length; at++) {
      int rank = (shape.differs[at] && !steady ? 0 : 2) + (held[at] == null ? 1 : 0);
      order[at] = rank * COMPARED_FIELDS + at;
    }
    Arrays.sort(order);
    for (int at = 0; at < order.length; at++) order[at] %= COMPARED_FIELDS;
    return order;
  }

  void array(Object array, int size, int depth) {
    put('[');
    for (int at = 0; at < size && next(at, size); at++) {
      Object item = array instanceof Object[] ? ((Object[]) array)[at] : Array.get(array, at);
      showWithin(shareOf(at, size), item, false, depth);
    }
    put(']');
  }

  void items(Collection<?> items, Shape shape, int depth) {
    put('[');
    int size = shape.hasSize ? items.size() : -1;
    int index = 0;
    for (Object item : items) {
      if (!next(index, size)) break;
      showWithin(shareOf(index++, size), item, false, depth);
    }
    put(']');
  }

  void pairs(Map<?, ?> map, Shape shape, int depth) {
    put('{');
    int size = shape.hasSize ? map.size() : -1;
    int index = 0;
    for (Map.Entry<?, ?> pair : map.entrySet()) {
      if (!next(index, size)) break;
      pair(pair, room - shareOf(index++, size), depth);
    }
    put('}');
  }

  void pair(Map.Entry<?, ?> pair, int kept, int depth) {
    Object key = pair.getKey();
    showWithin(room - kept - 3, key, false, depth);
    put(": ");
    Object name = key instanceof Enum ? ((Enum<?>) key).name() : key;
    boolean masked = !cut && name instanceof String && shapes.isSecret((String) name);
    showWithin(room - kept, pair.getValue(), masked, depth);
  }

  void view(Object value, Shape shape, int depth) throws ReflectiveOperationException {
    Object behind = Peek.read(value, shape.behind);
    if (value instanceof Vector) {
      Field count = Vector.class.getDeclaredField("elementCount");
      array(behind, (Integer) Peek.read(value, count), depth);
    } else if (!(value instanceof TreeSet)) {
      show(behind, false, depth);
    } else if (behind.getClass() == TreeMap.class) {
      items((Collection<?>) value, shape, depth);
    } else {
      // A part of a sorted set finds its ends with the program's comparator.
      opaque(shape);
    }
  }

  void other(Object value, Shape shape, int depth) {
    if (value instanceof Enum) {
      put(((Enum<?>) value).name());
    } else if (value instanceof Class) {
      put(((Class<?>) value).getTypeName());
      put(".class");
    } else if (value instanceof StringBuilder) {
      quoted((StringBuilder) value, '"');
    } else if (value instanceof Date) {
      put(((Date) value).toInstant().toString());
    } else if (value instanceof Map.Entry) {
      pair((Map.Entry<?, ?>) value, 0, depth);
    } else if (value instanceof Optional) {
      Object held = ((Optional<?>) value).orElse(null);
      if (held == null) put("Optional.empty");
      else holder(shape, held, depth);
    } else if (value instanceof AtomicReference) {
      holder(shape, ((AtomicReference<?>) value).get(), depth);
    } else {
      // The digits of a huge number take longer to find than most calls last.
      Object digits = value instanceof BigDecimal ? ((BigDecimal) value).unscaledValue() : value;
      if (((BigInteger) digits).bitLength() > 20000) opaque(shape);
      else put(value.toString());
    }
  }

  void holder(Shape shape, Object held, int depth) {
    put(shape.name);
    put('(');
    show(held, false, depth);
    put(')');
  }
}
