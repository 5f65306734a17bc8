// What code that is wrapped in place uses. Each package has its own copy of the helper, and all of
// them hand their calls to the recorder of whichever copy ran first.

/** The number changes with what copies expect of each other. As a literal it is also a lock. */
static final String GROUP = "ouroboros-1";

private static volatile Function<Object[], BiConsumer<Object, Throwable>> shared;

/** What the body threw. */
Throwable thrown;

private BiConsumer<Object, Throwable> call;

private OuroborosRuntime() {}

/** Takes the arguments, then "ref|name|line|params|file", which keeps an array from spreading. */
static OuroborosRuntime enter(Object... values) {
  OuroborosRuntime handle = new OuroborosRuntime();
  try {
    if (shared == null) {
      ThreadGroup recorder = join();
      ((Consumer<Predicate<Field>>) recorder).accept(new Opener());
      shared = (Function<Object[], BiConsumer<Object, Throwable>>) recorder;
    }
    handle.call = shared.apply(values);
  } catch (Throwable unrecorded) {
    // The program runs on, even with no stack or heap left for the record.
  }
  return handle;
}

/** Ends a call that returns nothing, for which the call itself stands. */
void exit() {
  if (call != null) call.accept(call, thrown);
}

/** Ends a call. The result is ignored if the body threw. */
void exit(Object result) {
  if (call != null) call.accept(result, thrown);
}

static ThreadGroup create(ThreadGroup root) {
  return new Recorder(root, GROUP).open();
}

/** Opens the fields of its own module, which no other copy of the helper may do. */
static final class Opener implements Predicate<Field> {
  @Override
  public boolean test(Field field) {
    try {
      field.setAccessible(true);
      return true;
    } catch (RuntimeException closed) {
      return false;
    }
  }
}
