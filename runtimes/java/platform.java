/** The process's surroundings. */
static final class Host {
  /** Stands in for the variables that a parent process did not pass on. */
  static final Properties SETTINGS = new Properties();

  static String setting(String variable, String usual) {
    String text = System.getenv(variable);
    if (text == null || text.trim().isEmpty()) text = SETTINGS.getProperty(variable, "");
    return text.trim().isEmpty() ? usual : text;
  }

  static long limit(String variable, long usual) {
    String text = setting(variable, "");
    if (!text.matches("[0-9]+")) return usual;
    return text.length() > 18 ? Long.MAX_VALUE : Long.parseLong(text);
  }

  static long pid() {
    try {
      Class<?> handle = Class.forName("java.lang.ProcessHandle");
      return (Long) handle.getMethod("pid").invoke(handle.getMethod("current").invoke(null));
    } catch (ReflectiveOperationException | RuntimeException unknown) {
      return 0;
    }
  }
}

/** Reads a private field of the JDK. From Java 24 that prints a warning, so it is not done. */
static final class Peek {
  static final Object UNSAFE = unsafe();

  static Object unsafe() {
    try {
      if (Double.parseDouble(System.getProperty("java.specification.version")) >= 24) return null;
      Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return instance.get(null);
    } catch (ReflectiveOperationException | RuntimeException absent) {
      return null;
    }
  }

  static final Method OFFSET = method("objectFieldOffset", Field.class);
  static final Method OBJECT = method("getObject", Object.class, long.class);
  static final Method INT = method("getInt", Object.class, long.class);

  static Method method(String name, Class<?>... params) {
    try {
      return UNSAFE == null ? null : UNSAFE.getClass().getMethod(name, params);
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }

  static Object read(Object owner, Field field) throws ReflectiveOperationException {
    Method getter = field.getType() == int.class ? INT : OBJECT;
    return getter.invoke(UNSAFE, owner, OFFSET.invoke(UNSAFE, field));
  }
}
