/** A record in the making, as the UTF-8 of its JSON. */
static class Line {
  /** Leaves room in a record for what follows the last value. */
  static final int MOST_BYTES = RECORD_BYTES - 96;
  static final byte[] ELLIPSIS = CUT_MARKER.getBytes(StandardCharsets.UTF_8);

  /** The length at which text is cut. */
  int most = MOST_BYTES;
  /** It starts small, since a program may have a million virtual threads. */
  byte[] bytes = new byte[256];
  int length;
  /** The characters that the current value may still show. */
  int room;
  /** Where its last allowed character starts, which gives way to the ellipsis. */
  int lastCharacter;
  boolean cut;

  // Text that is JSON already

  Line clear() {
    length = 0;
    most = MOST_BYTES;
    return this;
  }

  byte[] toBytes() {
    return Arrays.copyOf(bytes, length);
  }

  boolean isFull() {
    return length >= most;
  }

  void reserve(int more) {
    if (length + more > bytes.length) bytes = Arrays.copyOf(bytes, (length + more) * 2);
  }

  Line raw(byte[] part) {
    reserve(part.length);
    System.arraycopy(part, 0, bytes, length, part.length);
    length += part.length;
    return this;
  }

  Line raw(String ascii) {
    int count = ascii.length();
    reserve(count);
    for (int at = 0; at < count; at++) bytes[length + at] = (byte) ascii.charAt(at);
    length += count;
    return this;
  }

  /** Takes no negative number. */
  Line number(long number) {
    int count = 1;
    for (long bound = 10; count < 19 && number >= bound; bound *= 10) count++;
    return digits(number, count);
  }

  Line digits(long number, int count) {
    reserve(count);
    long rest = number;
    for (int at = length + count - 1; at >= length; at--, rest /= 10) {
      bytes[at] = (byte) ('0' + rest % 10);
    }
    length += count;
    return this;
  }

  /** Worked out here, because tests replace the static methods of java.time with mocks. */
  Line time(long seconds) {
    // Days since 1 March of the year 0, so that a leap day is the last of its year.
    long days = seconds / 86400 + 719468;
    long year = (days * 400 + 591) / 146097;
    if (days < daysBefore(year)) year--;
    long day = days - daysBefore(year);
    long month = (day * 5 + 2) / 153;
    digits(year + month / 10, 4).raw("-").digits((month + 2) % 12 + 1, 2).raw("-");
    digits(day - (month * 153 + 2) / 5 + 1, 2).raw("T").digits(seconds / 3600 % 24, 2).raw(":");
    return digits(seconds / 60 % 60, 2).raw(":").digits(seconds % 60, 2).raw(".");
  }

  static long daysBefore(long year) {
    return year * 365 + year / 4 - year / 100 + year / 400;
  }

  // Text that is counted, cut and escaped for JSON

  void begin(int characters) {
    room = characters;
    cut = false;
  }

  Line text(String text, int characters) {
    begin(characters);
    put(text);
    return this;
  }

  /** Puts the start of a text as far as it needs no escape and leaves room. Says how far that is. */
  int putPlain(CharSequence text, int spare) {
    int count = Math.min(text.length(), Math.min(room - spare, most - length));
    if (count <= 0 || cut) return 0;
    reserve(count);
    int at = 0;
    for (char unit; at < count && isPlain(unit = text.charAt(at)); at++) bytes[length + at] = (byte) unit;
    length += at;
    room -= at;
    return at;
  }

  void put(String text) {
    for (int at = putPlain(text, 1); at < text.length() && !cut; ) {
      int point = text.codePointAt(at);
      put(point);
      at += Character.charCount(point);
    }
  }

  void put(int point) {
    if (room > 1 && length < most && length < bytes.length && isPlain(point)) {
      room--;
      bytes[length++] = (byte) point;
    } else if (!cut) {
      putSlowly(point);
    }
  }

  static boolean isPlain(int point) {
    return point >= ' ' && point < 0x7f && point != '"' && point != '\\';
  }

  static boolean isSurrogate(int point) {
    return point >= 0xd800 && point <= 0xdfff;
  }

  void putSlowly(int point) {
    if (room == 0 || isFull()) {
      if (room == 0) length = lastCharacter;
      else room--;
      raw(ELLIPSIS);
      cut = true;
      return;
    }
    room--;
    lastCharacter = length;
    reserve(6);
    if (point == '"' || point == '\\') {
      bytes[length++] = '\\';
      bytes[length++] = (byte) point;
    } else if (point < ' ') {
      raw("\\u00").raw(Integer.toHexString(0x100 | point).substring(1));
    } else if (point < 0x80) {
      bytes[length++] = (byte) point;
    } else {
      int whole = isSurrogate(point) ? 0xfffd : point;
      int trailing = whole < 0x800 ? 1 : whole < 0x10000 ? 2 : 3;
      bytes[length++] = (byte) (0xff80 >> trailing | whole >> 6 * trailing);
      while (trailing-- > 0) bytes[length++] = (byte) (0x80 | whole >> 6 * trailing & 0x3f);
    }
  }
}
