/** What one test ran of one function. */
static final class Tally {
  final Test test;
  final boolean[] flags;
  final AtomicLong calls = new AtomicLong();
  final AtomicLong written = new AtomicLong();

  Tally(Test test, ProbedSite site) {
    this.test = test;
    flags = new boolean[site.lineCount * 3];
  }
}

/** A test, or with id 0 all that runs outside any. */
static final class Test {
  final Map<ProbedSite, Tally> tallies = new ConcurrentHashMap<>();
  long id;
  String file;
  /** What reports on it, and the test that its thread was in before. */
  Object runner;
  Test interrupted;
  boolean isFocused;
  /** Other tests are in focus. */
  boolean isSidelined;
  volatile boolean isOver;
  String outcome = "passed";
  int failures;

  Tally tallyOf(ProbedSite site) {
    Tally tally = site.tally;
    if (tally != null && tally.test == this) return tally;
    if (!tallies.containsKey(site)) tallies.putIfAbsent(site, new Tally(this, site));
    tally = tallies.get(site);
    site.tally = tally;
    return tally;
  }
}

/** The tests of a process, whatever runs them. */
static final class Tests {
  static final int MOST_FAILURES = 20;
  /** The three lists of so many lines fit in a record. */
  static final int PIECE_LINES = 120;

  final Session session;
  final Test outside = new Test();
  final Map<Object, Test> open = new ConcurrentHashMap<>();
  final ThreadLocal<Test> inherited = new InheritableThreadLocal<>();
  /** Null without a focus. */
  final List<String> focus = Sources.linesOf(Host.setting(FOCUS_VARIABLE, null));
  /** The running test, while there is just one. */
  volatile Test only;

  Tests(Session session) {
    this.session = session;
  }

  Test current(TestLane lane) {
    Test test = lane.isRunner ? lane.own : only;
    if (test == null && !lane.isRunner && !open.isEmpty()) test = inherited.get();
    return test == null || test.isOver ? outside : test;
  }

  static boolean isSkip(Throwable thrown) {
    for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
      String name = type.getName();
      if (name.endsWith(".TestAbortedException") || name.endsWith(".AssumptionViolatedException")) return true;
    }
    return false;
  }

  /** Whether the focus names this test, or a class or a method that it belongs to. */
  boolean isInFocus(String name) {
    for (String wanted : focus) {
      if (name.equals(wanted) || name.startsWith(wanted + "[") || name.startsWith(wanted + ".")) return true;
    }
    return false;
  }

  synchronized Test begin(Object key, Object runner, TestName name, TestLane lane) {
    flush(outside, false);
    Test test = new Test();
    test.id = session.lastId.incrementAndGet();
    test.runner = runner;
    test.isFocused = focus != null && isInFocus(name.whole);
    test.isSidelined = focus != null && !test.isFocused;
    Line line = session.record(new Line(), "test", "id", test.id);
    line.raw(",\"name\":\"").text(name.whole, 600).raw("\"");
    String[] place = Sources.placeOf(name.type, name.method);
    if (place != null) {
      test.file = place[0];
      line.raw(",\"file\":\"").text(place[0], 300).raw("\"");
      if (place[2] != null) line.raw(",\"line\":").raw(place[2]);
    }
    session.finish(line);
    only = open.isEmpty() ? test : null;
    open.put(key, test);
    test.interrupted = lane.own;
    lane.own = test;
    inherited.set(test);
    return test;
  }

  synchronized void end(Object key, TestLane lane) {
    Test test = open.remove(key);
    test.isOver = true;
    only = open.size() == 1 ? open.values().iterator().next() : null;
    if (lane.own == test) lane.own = test.interrupted;
    inherited.set(lane.own);
    flush(test, true);
    test.tallies.clear();
    Line line = session.record(new Line(), "end", "te", test.id);
    session.finish(line.raw(",\"outcome\":\"").raw(test.outcome).raw("\""));
  }

  void fail(Test test, Throwable thrown) {
    test.outcome = "failed";
    if (thrown == null || ++test.failures > MOST_FAILURES) return;
    StringBuilder message = new StringBuilder();
    List<String[]> frames = new ArrayList<>();
    Throwable cause = thrown;
    for (int count = 0; cause != null && count < 4; count++, cause = cause.getCause()) {
      message.append(count == 0 ? "" : "\nCaused by: ").append(session.shapes.of(cause.getClass()).name);
      if (cause.getMessage() != null) message.append(": ").append(cause.getMessage());
      if (frames.isEmpty()) frames = Sources.framesOf(cause);
    }
    Line line = session.record(new Line(), "fail", "te", test.id).raw(",\"message\":\"");
    line.most = RECORD_BYTES * 2 / 3;
    line.text(message.toString().replaceAll("\u001b\\[[0-9;]*m", ""), MESSAGE_CHARACTERS).raw("\"");
    line.most = Line.MOST_BYTES;
    for (String[] frame : frames) {
      if (!frame[0].equals(test.file) && frame != frames.get(frames.size() - 1)) continue;
      line.raw(",\"file\":\"").text(frame[0], 300).raw("\",\"line\":").raw(frame[1]);
      break;
    }
    line.raw(",\"stack\":[");
    for (int at = 0; at < Math.min(frames.size(), STACK_FRAMES); at++) {
      int before = line.length;
      line.raw(at == 0 ? "[\"" : ",[\"").text(frames.get(at)[0], 300).raw("\",").raw(frames.get(at)[1]).raw("]");
      if (!line.isFull()) continue;
      line.length = before;
      break;
    }
    session.finish(line.raw("]"));
  }

  synchronized void flushAll() {
    flush(outside, true);
    for (Test test : open.values()) flush(test, true);
  }

  /** Writes what has run since the last time. Unless `isLast`, only of functions called since. */
  void flush(Test test, boolean isLast) {
    Line record = new Line();
    Line item = new Line();
    for (Map.Entry<ProbedSite, Tally> each : test.tallies.entrySet()) {
      ProbedSite site = each.getKey();
      boolean[] flags = each.getValue().flags;
      long calls = each.getValue().calls.getAndSet(0);
      if (calls == 0 && !isLast) continue;
      // A long function goes in pieces, of which the first has its calls.
      for (int from = 0; calls > 0 || from < site.lineCount; from += PIECE_LINES, calls = 0) {
        item.clear().raw("[\"").raw(site.ref).raw("\",").number(calls);
        int to = Math.min(from + PIECE_LINES, site.lineCount);
        if (!takeLines(item, flags, from, to, site.firstLine) && calls == 0) continue;
        if (session.hasRoom()) site.declareTo(session);
        if (record.length + item.length >= Line.MOST_BYTES) {
          session.finish(record.raw("]"));
          record.clear();
        }
        if (record.length > 0) record.raw(",");
        else if (test.id == 0) record.raw("{\"p\":\"ran\",\"fns\":[");
        else session.record(record, "ran", "te", test.id).raw(",\"fns\":[");
        record.raw(item.raw("]").toBytes());
      }
    }
    if (record.length > 0) session.finish(record.raw("]"));
  }

  /** Adds the three lists of lines, clears their flags, and says whether any was set. */
  static boolean takeLines(Line item, boolean[] flags, int from, int to, int firstLine) {
    boolean any = false;
    for (int kind = 0; kind < 3; kind++) {
      int opened = item.raw(",[").length;
      for (int at = from; at < to; at++) {
        if (!flags[at * 3 + kind]) continue;
        flags[at * 3 + kind] = false;
        item.raw(item.length == opened ? "" : ",").number(firstLine + at);
        any = true;
      }
      item.raw("]");
    }
    return any;
  }
}
