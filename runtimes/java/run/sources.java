/** The project's wrapped functions, from a file with a row for each: its file, name and line. */
static final class Sources {
  /** By the file's last name, and then by its path. */
  static final Map<String, Map<String, List<String[]>>> FILES = new HashMap<>();
  static final Queue<String[]> UNOBSERVED = new ConcurrentLinkedQueue<>();

  static void load() {
    for (String text : linesOf(Host.SETTINGS.getProperty("functions"))) {
      String[] row = text.split("\t");
      String name = row[0].substring(row[0].lastIndexOf('/') + 1);
      if (!FILES.containsKey(name)) FILES.put(name, new LinkedHashMap<String, List<String[]>>());
      if (!FILES.get(name).containsKey(row[0])) FILES.get(name).put(row[0], new ArrayList<String[]>());
      FILES.get(name).get(row[0]).add(row);
    }
  }

  static List<String> linesOf(String path) {
    try {
      return path == null ? null : Files.readAllLines(Paths.get(path));
    } catch (IOException gone) {
      return Collections.emptyList();
    }
  }

  /** The rows of the file that lies in a class's package. `anywhere` lets it lie in another folder. */
  static List<String[]> rowsOf(String type, String fileName, boolean anywhere) {
    int dot = type.lastIndexOf('.') + 1;
    String name = fileName != null ? fileName : type.substring(dot).split("\\$", -1)[0] + ".java";
    Map<String, List<String[]>> files = FILES.get(name);
    if (files == null) return null;
    String tail = "/" + type.substring(0, dot).replace('.', '/') + name;
    for (Map.Entry<String, List<String[]>> file : files.entrySet()) {
      if (("/" + file.getKey()).endsWith(tail)) return file.getValue();
    }
    return anywhere ? files.values().iterator().next() : null;
  }

  /** The row of a test's method, which a superclass may hold, or else one with its file alone. */
  static String[] placeOf(String type, String method) {
    if (type == null) return null;
    List<String> owners = new ArrayList<>(Arrays.asList(type));
    try {
      Class<?> owner = Class.forName(type, false, Thread.currentThread().getContextClassLoader());
      while ((owner = owner.getSuperclass()) != null) owners.add(owner.getName());
    } catch (ReflectiveOperationException | LinkageError elsewhere) {
      // Its own file is all that can be searched.
    }
    for (String owner : owners) {
      List<String[]> rows = rowsOf(owner, null, owner.equals(type));
      if (rows == null) continue;
      String name = owner.substring(owner.lastIndexOf('.') + 1).replace('$', '.') + "." + method;
      for (String[] row : rows) if (row[1].equals(name)) return row;
    }
    List<String[]> rows = rowsOf(type, null, true);
    return rows == null ? null : new String[] {rows.get(0)[0], null, null};
  }

  /** The file and line of each frame that is the project's. */
  static List<String[]> framesOf(Throwable thrown) {
    List<String[]> frames = new ArrayList<>();
    for (StackTraceElement frame : thrown.getStackTrace()) {
      List<String[]> rows = rowsOf(frame.getClassName(), frame.getFileName(), false);
      if (rows == null || frame.getLineNumber() <= 0) continue;
      frames.add(new String[] {rows.get(0)[0], Integer.toString(frame.getLineNumber())});
    }
    return frames;
  }

  /** Notices a class of the project that was not built from the wrapped source. */
  static void checkWrapped(String type, byte[] bytes) {
    List<String[]> rows = type.contains(".") ? Sources.rowsOf(type, null, false) : null;
    if (rows == null || new String(bytes, StandardCharsets.ISO_8859_1).contains("OuroborosRuntime")) return;
    // Only the functions of the class itself would have left that name in it.
    String own = Pattern.quote(type.substring(type.lastIndexOf('.') + 1)) + "\\.[^. ]+";
    for (String[] row : rows) {
      if (!row[1].matches(own)) continue;
      UNOBSERVED.addAll(rows);
      return;
    }
  }

  static void reportPlainCopies(Session session) {
    for (String[] row = UNOBSERVED.poll(); row != null; row = UNOBSERVED.poll()) {
      Line line = new Line().raw("{\"p\":\"gap\",\"fn\":\"").text(row[1], 300);
      line.raw("\",\"file\":\"").text(row[0], 600).raw("\",\"line\":").raw(row[2]);
      session.finish(line.raw(",\"why\":\"the tests loaded its class from an installed jar or an earlier build\""));
    }
  }
}
