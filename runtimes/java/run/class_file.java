/**
 * Just enough of the class file format to make a method call `after`. The method is renamed, and a
 * new one with no branches takes its place, so no code moves and no stack map is needed.
 */
static final class ClassFile {
  /** The bytes that follow each tag of the constant pool. */
  static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
  static final int TEXT = 1, CLASS = 7, STRING = 8, METHOD = 10, NAME_AND_TYPE = 12;
  static final int ALOAD_0 = 0x2a, NULL = 0x01, LDC_W = 0x13, INVOKESPECIAL = 0xb7, INVOKESTATIC = 0xb8;
  static final int CHECKCAST = 0xc0, ARETURN = 0xb0, RETURN = 0xb1;
  static final String HOOK =
      "(Ljava/lang/Object;Ljava/lang/String;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";

  final ByteBuffer file;
  final ByteArrayOutputStream constants = new ByteArrayOutputStream();
  final ByteArrayOutputStream methods = new ByteArrayOutputStream();
  int constantCount;

  ClassFile(byte[] bytes) {
    file = ByteBuffer.wrap(bytes.clone());
  }

  void skip(int count) {
    file.position(file.position() + count);
  }

  void skipAttributes() {
    for (int count = file.getChar(); count > 0; count--) {
      skip(2);
      skip(file.getInt());
    }
  }

  byte[] hooked(String names) throws IOException {
    skip(8);
    constantCount = file.getChar();
    String[] texts = new String[constantCount];
    for (int at = 1; at < texts.length; at++) {
      int tag = file.get();
      int size = tag == TEXT ? file.getChar() : SIZES[tag];
      if (tag == TEXT) texts[at] = new String(file.array(), file.position(), size, StandardCharsets.ISO_8859_1);
      else if (size == 8) at++;
      skip(size);
    }
    int poolEnd = file.position();
    int owner = file.getChar(poolEnd + 2);
    skip(6);
    skip(file.getChar() * 2);
    for (int fields = file.getChar(); fields > 0; fields--) {
      skip(6);
      skipAttributes();
    }
    int countAt = file.position();
    int total = file.getChar();
    for (int left = total; left > 0; left--) {
      int start = file.position();
      int access = file.getChar();
      String name = texts[file.getChar()];
      String type = texts[file.getChar()];
      skipAttributes();
      boolean isBridge = (access & 0x40) != 0;
      if (isBridge || !name.matches(names) || !type.matches("\\((L[^;]+;){0,2}\\)(V|L.*)")) continue;
      file.putChar(start, (char) Modifier.PRIVATE).putChar(start + 2, (char) text(name + "$plain"));
      addMethod(owner, access, name, type);
      total++;
    }
    file.putChar(8, (char) constantCount).putChar(countAt, (char) total);
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    whole.write(file.array(), 0, poolEnd);
    constants.writeTo(whole);
    whole.write(file.array(), poolEnd, file.position() - poolEnd);
    methods.writeTo(whole);
    whole.write(file.array(), file.position(), file.remaining());
    return whole.toByteArray();
  }

  int text(String text) throws IOException {
    constants.write(TEXT);
    new DataOutputStream(constants).writeUTF(text);
    return constantCount++;
  }

  int constant(int tag, int... references) {
    constants.write(tag);
    shorts(constants, references);
    return constantCount++;
  }

  static void shorts(ByteArrayOutputStream out, int... numbers) {
    for (int number : numbers) {
      out.write(number >> 8);
      out.write(number);
    }
  }

  static void instruction(ByteArrayOutputStream code, int operation, int... operands) {
    code.write(operation);
    shorts(code, operands);
  }

  int method(int owner, String name, String type) throws IOException {
    return constant(METHOD, owner, constant(NAME_AND_TYPE, text(name), text(type)));
  }

  /** `return (R) after(name$plain(first, second), "name", this, first, second);` */
  void addMethod(int owner, int access, String name, String type) throws IOException {
    int params = type.substring(0, type.indexOf(')')).split(";", -1).length - 1;
    String result = type.replaceAll(".*\\)[LV]|;$", "");
    ByteArrayOutputStream code = new ByteArrayOutputStream();
    for (int at = 0; at <= params; at++) instruction(code, ALOAD_0 + at);
    instruction(code, INVOKESPECIAL, method(owner, name + "$plain", type));
    if (result.isEmpty()) instruction(code, NULL);
    instruction(code, LDC_W, constant(STRING, text(name)));
    for (int at = 0; at <= 2; at++) instruction(code, at <= params ? ALOAD_0 + at : NULL);
    instruction(code, INVOKESTATIC, method(constant(CLASS, text("ouroboros/Recording")), "after", HOOK));
    if (!result.isEmpty()) instruction(code, CHECKCAST, constant(CLASS, text(result)));
    instruction(code, result.isEmpty() ? RETURN : ARETURN);
    // One attribute, the code: its length, its stack, its locals, and no handlers or attributes.
    shorts(methods, access, text(name), text(type), 1, text("Code"), 0, code.size() + 12, 5, 3, 0, code.size());
    code.writeTo(methods);
    shorts(methods, 0, 0);
  }
}
