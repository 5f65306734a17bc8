/** Library classes whose insides say less than a few of their parts do. */
static final class Summaries {
  static final String GSON_MAP = "com.google.gson.internal.LinkedTreeMap";

  /**
   * A class, then paths of fields. With no path it is a JSON null, and with `=` it is shown as that
   * part alone. Only the JDK's own classes have a getter called.
   */
  static final String[] KNOWN = {
    "com.google.gson.JsonObject =members",
    "com.google.gson.JsonArray =elements",
    "com.google.gson.JsonPrimitive =value",
    "com.google.gson.JsonNull",
    "com.google.gson.internal.LazilyParsedNumber =value",
    "jackson.databind.node.(Object|Array)Node =_children",
    "jackson.databind.node.(Text|String|Short|Int|Long|Float|Double|Decimal|BigInteger|Boolean|POJO)Node =_value",
    "jackson.databind.node.NullNode",
    "jdk.internal.net.http.(ImmutableHttpRequest|HttpRequestImpl) method() uri()",
    "jdk.internal.net.http.HttpResponseImpl statusCode() uri() body()",
    "sun.net.httpserver.Https?ExchangeImpl getRequestMethod() getRequestURI() getResponseCode()",
    "okhttp3.Request method url.url",
    "okhttp3.Response code request",
    "org.apache.hc.core5.http.message.BasicHttpRequest method path",
    "org.apache.hc.core5.http.message.BasicHttpResponse code",
  };

  static final Pattern LIBRARY = Pattern.compile("gson|jackson|http");

  static String[] pathsOf(Class<?> type) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      if (!LIBRARY.matcher(owner.getName()).find()) continue;
      for (String known : KNOWN) {
        String[] words = known.split(" ");
        if (owner.getName().matches("(.*\\.)?".concat(words[0]))) {
          return Arrays.copyOfRange(words, 1, words.length);
        }
      }
    }
    return null;
  }

  static void show(Values line, Object value, Shape shape, int depth)
      throws ReflectiveOperationException {
    if (shape.paths.length == 0) {
      line.put("null");
    } else if (shape.paths[0].startsWith("=")) {
      Object part = read(line.shapes, value, shape.paths[0].substring(1));
      if (value instanceof Number) line.put((String) part);
      else line.showInPlaceOf(part, depth);
    } else {
      line.put(shape.name.replaceAll("^Immutable|Impl$", ""));
      for (String path : shape.paths) {
        line.put(path.equals(shape.paths[0]) ? "(" : ", ");
        line.put(path.replaceAll("^get|^.*\\.|\\(\\)", ""));
        line.put('=');
        line.show(read(line.shapes, value, path), false, depth);
      }
      line.put(')');
    }
  }

  static Object read(Shapes shapes, Object value, String path) throws ReflectiveOperationException {
    Object part = value;
    for (String name : path.split("\\.")) part = member(shapes, part, name);
    return part;
  }

  static Object member(Shapes shapes, Object value, String name) throws ReflectiveOperationException {
    for (Class<?> owner = value.getClass(); owner != null; owner = owner.getSuperclass()) {
      if (name.endsWith("()")) {
        List<Class<?>> types = new ArrayList<>(Arrays.asList(owner.getInterfaces()));
        types.add(owner);
        for (Class<?> type : types) {
          if (!type.getName().matches("(java.net.http|com.sun.net.httpserver).Http\\w+")) continue;
          return type.getMethod(name.replace("()", "")).invoke(value);
        }
      }
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals(name) && shapes.opens(field)) return field.get(value);
      }
    }
    throw new ReflectiveOperationException(name);
  }
}

/**
 * Mockito can make a mock of a JDK class itself, and would take our look at it for a call by the
 * program. Only its dispatchers are asked, since its public API would start it.
 */
static final class Mocks {
  static final String DISPATCHER =
      "org.mockito.internal.creation.bytebuddy.inject.MockMethodDispatcher";

  /** Looking in vain is slow, so an agent that sees classes load says when it is worth it. */
  static volatile boolean mayHaveStarted = true;

  final boolean possible = isOnClassPath();
  volatile Map<?, ?> dispatchers;
  Method isMock;

  static boolean isOnClassPath() {
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    return loader.getClass().getClassLoader() == null
        && loader.getResource("org/mockito/Mockito.class") != null;
  }

  static String label(String type) {
    return "<mock ".concat(type).concat(">");
  }

  /** Mockito hands the class to the boot loader when it starts. */
  void look() {
    if (!possible || !mayHaveStarted || dispatchers != null) return;
    try {
      Class<?> type = Class.forName(DISPATCHER, false, null);
      isMock = type.getMethod("isMock", Object.class);
      for (Field field : type.getDeclaredFields()) {
        if (!Map.class.isAssignableFrom(field.getType())) continue;
        field.setAccessible(true);
        dispatchers = (Map<?, ?>) field.get(null);
      }
    } catch (ReflectiveOperationException | RuntimeException notStarted) {
      // Then there is no such mock yet.
    }
  }

  boolean has(Object value) throws ReflectiveOperationException {
    if (dispatchers == null) return false;
    for (Object dispatcher : dispatchers.values()) {
      if ((Boolean) isMock.invoke(dispatcher, value)) return true;
    }
    return false;
  }
}
