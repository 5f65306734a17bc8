// All that a package gets under `run`. It hands its calls to the recorder in a jar that is built
// once, so a build has little to compile, and after the run it records nothing.
// It is Java 7, where a handler of invocations is the only function type that both sides can name.

static final String GROUP = "ouroboros-run-1";

private static volatile InvocationHandler shared;
private static volatile boolean isOver;

/** What the body threw. */
Throwable thrown;

/** The running line, the function's first line, 1 if each step is wanted, and a message's kind. */
private final int[] place = new int[4];
/** Three flags a line: it ran, its condition was true, it was false. */
private boolean[] flags;
private InvocationHandler call;
/** A lambda's result. `place` stands for one that was not captured. */
private Object kept = place;

static ThreadGroup create(ThreadGroup root) throws Exception {
  Properties settings = new Properties();
  try (InputStream file = new FileInputStream(SETTINGS)) {
    settings.load(file);
  }
  URL[] jar = {new File(settings.getProperty("jar")).toURI().toURL()};
  Class<?> recording = new URLClassLoader(jar).loadClass("ouroboros.Recording");
  return (ThreadGroup) recording.getMethod("start", ThreadGroup.class, Properties.class)
      .invoke(null, root, settings);
}

/** Opens the fields of its own module, which the recorder may not do. */
@Override
public Object invoke(Object field, Method unused, Object[] none) {
  ((Field) field).setAccessible(true);
  return null;
}

static OuroborosRuntime enter(Object... values) {
  return start(null, values);
}

/** Takes the receiver, the arguments, then "ref|name|line|params|file". */
static OuroborosRuntime start(Object self, Object... values) {
  OuroborosRuntime handle = new OuroborosRuntime();
  try {
    if (isOver) return handle;
    if (shared == null) {
      InvocationHandler recorder = (InvocationHandler) join();
      recorder.invoke(new OuroborosRuntime(), null, null);
      shared = recorder;
    }
    Object[] request = {self, values, handle.place, null};
    handle.call = (InvocationHandler) shared.invoke(null, null, request);
    handle.flags = (boolean[]) request[3];
  } catch (IOException | ClassNotFoundException noRecorder) {
    isOver = true;
  } catch (Throwable unrecorded) {
    // The program runs on, even with no stack or heap left for the record.
  }
  return handle;
}

void exit() {
  exit(call);
}

void exit(Object result) {
  if (call == null) return;
  place[3] = thrown == null ? 'e' : 'x';
  try {
    call.invoke(thrown == null ? result : thrown, null, null);
  } catch (Error overflow) {
    // The recorder takes a call that never ended to have raised this.
    throw overflow;
  } catch (Throwable undeclared) {
    // It has no checked exceptions.
  }
}

/** Ends a lambda, whose result has no type that a variable could be declared with. */
void exitKept() {
  exit(kept);
}

<T> T keep(T result) { kept = result; return result; }
boolean keep(boolean result) { kept = result; return result; }
byte keep(byte result) { kept = result; return result; }
short keep(short result) { kept = result; return result; }
char keep(char result) { kept = result; return result; }
int keep(int result) { kept = result; return result; }
long keep(long result) { kept = result; return result; }
float keep(float result) { kept = result; return result; }
double keep(double result) { kept = result; return result; }

void at(int line) {
  place[0] = line;
  if (flags != null) flags[(line - place[1]) * 3] = true;
  if (place[2] != 0) tell('s', null);
}

void went(int line, boolean taken) {
  if (flags != null) flags[(line - place[1]) * 3 + (taken ? 1 : 2)] = true;
  if (place[2] != 0) tell('c', taken);
}

/** With `resume`, lets a call end at the line that led into a finally block. */
int line() {
  return place[0];
}

void resume(int line) {
  place[0] = line;
}

/** Takes names and values by turns. */
void locals(Object... pairs) {
  if (place[2] != 0) tell('v', pairs);
}

/** Takes an exception that is leaving the scope of some locals, then their names and values. */
void unwind(Object... thrownAndPairs) {
  tell('u', thrownAndPairs);
}

/** Whether to evaluate the watches. Until `watched`, the calls that they make are not recorded. */
boolean watching() {
  boolean[] answer = {false};
  tell('p', answer);
  return answer[0];
}

void watch(String expression, Object value, Throwable raised) {
  tell('w', new Object[] {expression, value, raised});
}

void watched() {
  tell('r', null);
}

private void tell(char kind, Object what) {
  try {
    place[3] = kind;
    if (call != null) call.invoke(what, null, null);
  } catch (Throwable unrecorded) {
    // As in start.
  }
}
