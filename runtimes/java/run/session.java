// The recorder of `run`, which also knows of tests, lines and state.

static final String GROUP = "ouroboros-run-1";

/** Called by the first package to run, unless the agent was there before it. */
public static ThreadGroup start(ThreadGroup root, Properties settings) {
  Host.SETTINGS.putAll(settings);
  return create(root);
}

static ThreadGroup create(ThreadGroup root) {
  Session session = new Session(root);
  session.open();
  session.runAtExit();
  session.listenForWarning();
  return session;
}

static final class Session extends Recorder implements InvocationHandler {
  final long testCalls = Host.limit(TEST_CALLS_VARIABLE, 0);
  final Tests tests = new Tests(this);
  final Identities identities = new Identities();
  final Map<Lane, Boolean> liveLanes = Collections.synchronizedMap(new WeakHashMap<Lane, Boolean>());

  Session(ThreadGroup root) {
    super(root, GROUP);
  }

  @Override
  Lane newLane() {
    Lane lane = new TestLane(this);
    liveLanes.put(lane, true);
    return lane;
  }

  @Override
  Site newSite(String description) {
    int end = description.indexOf('|');
    String[] head = description.substring(0, end).concat(",0,").split(",", -1);
    return new ProbedSite(head[0].concat(description.substring(end)), shapes, head[1], head[2]);
  }

  /** Takes the receiver, the values and the place, and puts the line flags after them. */
  @Override
  public BiConsumer<Object, Throwable> apply(Object[] request) {
    if (stopped) return null;
    TestLane lane = (TestLane) lane();
    if (lane.busy) return null;
    lane.busy = true;
    try {
      Object[] values = (Object[]) request[1];
      ProbedCall call = new ProbedCall(lane, (ProbedSite) site(values), request[0], (int[]) request[2]);
      request[3] = call.tally.flags;
      if (!call.probed.watches || !call.isAdmitted()) return lane.enter(call, values);
      // The entry is written once the watches have been evaluated.
      call.values = values;
      return call;
    } finally {
      lane.busy = false;
    }
  }

  /** The tool sends SIGURG shortly before it kills a command. */
  void listenForWarning() {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?>[] handler = {Class.forName("sun.misc.SignalHandler")};
      signal.getMethod("handle", signal, handler[0]).invoke(
          null,
          signal.getConstructor(String.class).newInstance("URG"),
          Proxy.newProxyInstance(Session.class.getClassLoader(), handler, this));
    } catch (ReflectiveOperationException | RuntimeException unavailable) {
      // Then a hung call has no last line.
    }
  }

  /** Takes the signal, a handle's request, or a handle that can open its module's fields. */
  @Override
  public Object invoke(Object opener, Method signalled, Object[] request) {
    if (signalled != null) run();
    else if (request != null) return apply(request);
    else accept(new ModuleOpener((InvocationHandler) opener));
    return null;
  }

  /** Writes what would be lost with the process. */
  @Override
  public void run() {
    super.run();
    try {
      for (Object lane : liveLanes.keySet().toArray()) {
        int most = 100;
        for (Call call = ((Lane) lane).current; call != null && most-- > 0; call = call.parent) {
          ((ProbedCall) call).writePlace();
        }
      }
      tests.flushAll();
      Sources.reportPlainCopies(this);
    } catch (Throwable unrecorded) {
      // The JVM would print it.
    }
  }

  /** Begins a record about a call or a test. */
  Line record(Line line, String kind, String key, long id) {
    line.clear().raw("{\"p\":\"").raw(kind).raw("\",\"").raw(key).raw("\":\"");
    return line.raw(tag).raw("-").number(id).raw("\"");
  }

  void finish(Line line) {
    if (hasRoom()) write(line.raw("}\n"));
  }
}

static final class ModuleOpener implements Predicate<Field> {
  final InvocationHandler handle;

  ModuleOpener(InvocationHandler handle) {
    this.handle = handle;
  }

  @Override
  public boolean test(Field field) {
    try {
      handle.invoke(field, null, null);
      return true;
    } catch (Throwable closed) {
      return false;
    }
  }
}

/** A function, and what its probes tell. */
static final class ProbedSite extends Site {
  final int firstLine;
  final int lineCount;
  final boolean state;
  final boolean builds;
  final boolean steps;
  final boolean watches;
  /** That of the test that called it last. */
  volatile Tally tally;
  /** Its calls in tests that are not in focus, and deep in late ones. */
  final AtomicLong shared = new AtomicLong();

  /** The letters stand for state, receiver, constructor, lines and watches. */
  ProbedSite(String description, Shapes shapes, String lastLine, String letters) {
    super(description, shapes, letters.contains("r") ? ",\"self\":\"this\"" : "");
    firstLine = Integer.parseInt(description.split("\\|")[2]);
    lineCount = Math.max(0, Integer.parseInt(lastLine) - firstLine + 1);
    state = letters.contains("s");
    builds = letters.contains("c");
    steps = letters.contains("l");
    watches = letters.contains("w");
  }
}

/** A thread, and the test that it works for. */
static final class TestLane extends Lane {
  final Session session;
  final Texts texts;
  /** A runner has reported on this thread, which then works for no test but its own. */
  boolean isRunner;
  Test own;

  TestLane(Session session) {
    super(session);
    this.session = session;
    texts = new Texts(session.shapes);
  }
}
