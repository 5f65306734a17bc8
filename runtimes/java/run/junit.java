// JUnit has no way to take a listener from outside a build's files, so the agent has a few of its
// methods report here. Its classes are known by name alone, since any version may be in use.

/** What JUnit 4 and the JUnit Platform call when they have done one of the `Agent.HOOKS`. */
public static Object after(Object result, String method, Object self, Object first, Object second) {
  TestLane lane = null;
  try {
    lane = (TestLane) ((Session) join()).lane();
    lane.isRunner = true;
    lane.busy = true;
    Sources.reportPlainCopies(lane.session);
    if (result != null) return Junit.narrowed(lane, result, self);
    if (method.startsWith("fire")) Junit.notified(lane, method, self, first);
    else Junit.executed(lane, method, self, first, second);
  } catch (Throwable unrecorded) {
    // The tests run on.
  } finally {
    if (lane != null) lane.busy = false;
  }
  return result;
}

/** A test's name as Surefire spells it: `shop.CartTest.adds(int)[2]`. */
static final class TestName {
  final String type;
  final String method;
  final String whole;

  TestName(String type, String method, String spelled) {
    this.type = type;
    this.method = method;
    String name = type == null ? spelled : spelled == null ? type : type + "." + spelled;
    whole = name.replace('\n', ' ').replace('\r', ' ');
  }

  static TestName ofDescription(Object description) throws ReflectiveOperationException {
    String spelled = (String) Junit.ask(description, "getMethodName");
    String method = spelled == null ? null : spelled.split("[\\[(]", -1)[0];
    return new TestName((String) Junit.ask(description, "getClassName"), method, spelled);
  }

  static TestName ofDescriptor(Object descriptor) throws ReflectiveOperationException {
    String spelled = ((String) Junit.ask(descriptor, "getLegacyReportingName")).replace("()", "");
    for (Object each = descriptor; each != null; each = Junit.ask(each, "getParent")) {
      Object source = Junit.ask(each, "getSource");
      String kind = source == null ? "" : source.getClass().getSimpleName();
      if (!kind.equals("MethodSource") && !kind.equals("ClassSource")) continue;
      String type = (String) Junit.ask(source, "getClassName");
      if (kind.equals("ClassSource")) return new TestName(type, null, each == descriptor ? null : spelled);
      return new TestName(type, (String) Junit.ask(source, "getMethodName"), spelled);
    }
    return new TestName(null, null, spelled);
  }
}

static final class Junit {
  static final String LEFT_OUT = "Ouroboros runs only the tests in focus";

  /** Calls a getter, through a type that its module exports. An `Optional` is opened. */
  static Object ask(Object target, String getter) throws ReflectiveOperationException {
    Class<?> owner = target.getClass();
    for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
      for (Class<?> face : type.getInterfaces()) {
        if (face.getName().equals("org.junit.platform.engine.TestDescriptor")) owner = face;
      }
    }
    Object answer = owner.getMethod(getter).invoke(target);
    return answer instanceof Optional ? ((Optional<?>) answer).orElse(null) : answer;
  }

  /** A test may run tests of its own, whose failures are not the suite's. */
  static boolean isInner(TestLane lane, Object runner) {
    return lane.own != null && !lane.own.isOver && lane.own.runner != runner;
  }

  /** An event of JUnit 4. */
  static void notified(TestLane lane, String event, Object notifier, Object subject)
      throws ReflectiveOperationException {
    if (isInner(lane, notifier)) return;
    Tests tests = lane.session.tests;
    boolean isFailure = event.equals("fireTestFailure");
    Object description = event.contains("Fail") ? ask(subject, "getDescription") : subject;
    // Equal descriptions may be running at once.
    Object key = Arrays.asList(description, lane);
    Test test = tests.open.get(key);
    boolean isOpen = test != null;
    if (!isOpen && event.equals("fireTestFinished")) return;
    if (!isOpen) test = tests.begin(key, notifier, TestName.ofDescription(description), lane);
    if (event.equals("fireTestStarted")) return;
    if (isFailure) tests.fail(test, (Throwable) ask(subject, "getException"));
    else if (!event.equals("fireTestFinished") && test.failures == 0) test.outcome = "skipped";
    if (!isOpen || event.equals("fireTestFinished")) tests.end(key, lane);
  }

  /** An event of the JUnit Platform. A container counts as a test if it fails. */
  static void executed(TestLane lane, String event, Object listener, Object descriptor, Object detail)
      throws ReflectiveOperationException {
    // The tests of this engine are reported by JUnit 4 itself.
    boolean isVintage = ask(descriptor, "getUniqueId").toString().contains("[engine:junit-vintage]");
    if (isVintage || isInner(lane, listener) || LEFT_OUT.equals(detail)) return;
    Tests tests = lane.session.tests;
    Object key = Arrays.asList(ask(descriptor, "getUniqueId"), listener);
    if (event.equals("executionStarted")) {
      if ((Boolean) ask(descriptor, "isTest")) tests.begin(key, listener, TestName.ofDescriptor(descriptor), lane);
      return;
    }
    String status = event.equals("executionSkipped") ? "ABORTED" : ask(detail, "getStatus").toString();
    Test test = tests.open.get(key);
    if (test == null && status.equals("SUCCESSFUL")) return;
    if (test == null) test = tests.begin(key, listener, TestName.ofDescriptor(descriptor), lane);
    if (status.equals("FAILED")) tests.fail(test, (Throwable) ask(detail, "getThrowable"));
    if (status.equals("ABORTED")) test.outcome = "skipped";
    tests.end(key, lane);
  }

  /** Leaves the tests that are not in focus out of a runner's children, or has Jupiter skip one. */
  static Object narrowed(TestLane lane, Object result, Object self) throws ReflectiveOperationException {
    Tests tests = lane.session.tests;
    if (tests.focus == null || isInner(lane, null)) return result;
    if (!(result instanceof Collection)) {
      if (isWanted(tests, self, true)) return result;
      return result.getClass().getMethod("skip", String.class).invoke(null, LEFT_OUT);
    }
    Class<?> runner = self.getClass();
    while (!runner.getName().equals("org.junit.runners.ParentRunner")) runner = runner.getSuperclass();
    Method describe = runner.getDeclaredMethod("describeChild", Object.class);
    describe.setAccessible(true);
    List<Object> kept = new ArrayList<>();
    for (Object child : (Collection<?>) result) {
      if (isWanted(tests, describe.invoke(self, child), false)) kept.add(child);
    }
    return kept;
  }

  static boolean isWanted(Tests tests, Object node, boolean isPlatform) throws ReflectiveOperationException {
    String name = (isPlatform ? TestName.ofDescriptor(node) : TestName.ofDescription(node)).whole;
    if (tests.isInFocus(name)) return true;
    // A method's invocations, and a parameterised class's tests, are not known before it runs.
    for (String wanted : tests.focus) if (wanted.startsWith(name + "[") || wanted.startsWith(name + ".")) return true;
    for (Object child : (Collection<?>) ask(node, "getChildren")) {
      if (isWanted(tests, child, isPlatform)) return true;
    }
    return false;
  }
}
