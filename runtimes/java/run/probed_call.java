/** A call under `run`. Its handle tells it what the probes find. */
static final class ProbedCall extends Call implements InvocationHandler {
  final TestLane thread;
  final ProbedSite probed;
  final int[] place;
  final Test test;
  final Tally tally;
  final int depth;
  final int callerLine;
  final long callerStep;
  Boolean admitted;
  /** Let go once written, as the values are. */
  Object self;
  List<Snapshot> snapshots;
  Steps steps;
  Map<String, String> watched;
  /** An exception, and the locals whose scope it has left. */
  Throwable unwinding;
  Map<String, Object> locals;

  ProbedCall(TestLane lane, ProbedSite site, Object self, int[] place) {
    super(lane, site);
    thread = lane;
    probed = site;
    this.self = self;
    this.place = place;
    place[1] = site.firstLine;
    test = lane.session.tests.current(lane);
    tally = test.tallyOf(site);
    tally.calls.incrementAndGet();
    ProbedCall caller = (ProbedCall) lane.current;
    depth = caller != null && caller.test == test ? caller.depth + 1 : 1;
    callerLine = caller == null ? 0 : caller.place[0];
    callerStep = caller == null || caller.steps == null ? 0 : caller.steps.count;
  }

  @Override
  boolean isAdmitted() {
    if (admitted == null) admitted = test.id == 0 ? super.isAdmitted() : isAdmittedInTest();
    return admitted;
  }

  boolean isAdmittedInTest() {
    Session session = thread.session;
    boolean isLate = test.id > SUITE_CALLS;
    boolean isClose = depth <= SHALLOW_DEPTH - (isLate ? 1 : 0) || probed.steps || probed.watches || test.isFocused
        || session.testCalls == 0;
    boolean isShared = test.isSidelined || isLate && !isClose && depth > SHALLOW_DEPTH;
    long most = session.testCalls == 0 || isClose && !isShared ? session.maxCalls : session.testCalls;
    AtomicLong written = isShared ? probed.shared : tally.written;
    return most == 0 || written.get() < most && written.incrementAndGet() <= most;
  }

  @Override
  void extendEntry() {
    Line line = lane.line;
    Texts texts = thread.texts;
    if (test.id != 0) line.raw(",\"te\":\"").raw(lane.recorder.tag).raw("-").number(test.id).raw("\"");
    if (callerLine > 0) line.raw(",\"cl\":").number(callerLine);
    if (callerStep > 0) line.raw(",\"cs\":").number(callerStep);
    Map<String, String> identities = new LinkedHashMap<>();
    if (probed.state) {
      snapshots = new ArrayList<>();
      note("this", self, identities);
      for (int at = 0; at < values.length - 1; at++) {
        if (!site.masked[at]) note(site.params[at], values[at], identities);
      }
    }
    Texts.addObject(line, "o", identities);
    Texts.addObject(line, "w", watched);
    if (self != null && !probed.builds) Texts.add(line, "s", texts.shown(self));
    self = null;
    watched = null;
    if (!probed.steps || !isAdmitted() || test.isSidelined) return;
    steps = new Steps(this);
    for (int at = 0; at < values.length - 1; at++) {
      steps.known.put(site.params[at], texts.steady(values[at], site.masked[at]));
    }
    place[2] = 1;
  }

  void note(String name, Object value, Map<String, String> identities) {
    if (!thread.texts.isMutable(value)) return;
    identities.put(name, Long.toString(thread.session.identities.of(value)));
    // An entry that is written at the exit has nothing to be compared with.
    if (end == 0) snapshots.add(new Snapshot(name, value, probed.builds && value == self, thread.texts));
  }

  @Override
  void writeExit(long now) {
    if (id == 0 && test.isSidelined) return;
    Steps last = steps;
    steps = null;
    if (last != null) last.finish();
    if (result == place) result = Values.UNREAD;
    super.writeExit(now);
  }

  @Override
  void extendExit() {
    Line line = lane.line;
    Texts texts = thread.texts;
    if (place[0] > 0) line.raw(",\"xl\":").number(place[0]);
    if (thrown != null && Tests.isSkip(thrown)) line.raw(",\"skip\":true");
    if (probed.state && thrown == null && result != this && result != Values.UNREAD && texts.isMutable(result)) {
      Texts.add(line, "ro", Long.toString(thread.session.identities.of(result)));
    }
    Texts.addObject(line, "w", watched);
    if (snapshots != null) Snapshot.addChanges(line, snapshots, texts);
    if (thrown == null || thrown == received || thrown != unwinding) return;
    Map<String, String> shown = new LinkedHashMap<>();
    for (Map.Entry<String, Object> local : locals.entrySet()) {
      shown.put(local.getKey(), texts.named(local.getKey(), local.getValue()));
    }
    Texts.addObject(line, "lv", shown);
  }

  /** Runs on another thread, as the process ends. */
  void writePlace() {
    Steps held = steps;
    if (held != null) held.flush();
    if (id == 0 || place[0] == 0) return;
    Session session = thread.session;
    session.finish(session.record(new Line(), "at", "id", id).raw(",\"l\":").number(place[0]));
  }

  /** Takes a message of the handle's, whose kind is a letter in the place. */
  @Override
  public Object invoke(Object what, Method unused, Object[] none) {
    if (place[3] == 'e') accept(what, null);
    else if (place[3] == 'x') accept(null, (Throwable) what);
    else hear(what, place[3]);
    return null;
  }

  /** A step, a condition, locals, an unwinding, or a pause for watches, one of them, and their end. */
  void hear(Object what, int kind) {
    boolean staysBusy = kind == 'w';
    lane.busy = true;
    try {
      switch (kind) {
        case 's': steps.step(place[0]); break;
        case 'c': steps.condition = (Boolean) what; break;
        case 'v': steps.read((Object[]) what); break;
        case 'u': unwind((Object[]) what); break;
        case 'p': staysBusy = ((boolean[]) what)[0] = isAdmitted(); break;
        case 'w': watch((Object[]) what); break;
        default: if (start == 0) lane.enter(this, values);
      }
    } finally {
      lane.busy = staysBusy;
    }
  }

  void unwind(Object[] thrownAndPairs) {
    if (thrownAndPairs[0] == received) return;
    if (thrownAndPairs[0] != unwinding) locals = new LinkedHashMap<>();
    unwinding = (Throwable) thrownAndPairs[0];
    for (int at = 1; at < thrownAndPairs.length; at += 2) {
      locals.put((String) thrownAndPairs[at], thrownAndPairs[at + 1]);
    }
  }

  void watch(Object[] told) {
    String expression = (String) told[0];
    Texts texts = thread.texts;
    if (watched == null) watched = new LinkedHashMap<>();
    watched.put(expression, told[2] == null ? texts.named(expression, told[1]) : texts.raised((Throwable) told[2]));
  }
}
