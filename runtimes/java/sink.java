/** The process: one file, one set of limits. */
static class Recorder extends ThreadGroup
    implements Function<Object[], BiConsumer<Object, Throwable>>, Consumer<Predicate<Field>>, Runnable {
  final long maxCalls = Host.limit(MAX_CALLS_VARIABLE, 0);
  final long maxBytes = Host.limit(MAX_BYTES_VARIABLE, TRACE_BYTES);
  final long pid = Host.pid();
  final String tag = tag(pid);
  final Shapes shapes = new Shapes();
  final Map<String, Site> sites = new ConcurrentHashMap<>();
  final ThreadLocal<Lane> lanes = new ThreadLocal<>();
  final AtomicLong lastLane = new AtomicLong();
  final AtomicLong lastId = new AtomicLong();
  final AtomicLong unmeasured = new AtomicLong();
  final Throwable overflow = new StackOverflowError();
  final File file = new File(Host.setting(TRACE_VARIABLE, TRACE_NAME)).getAbsoluteFile();
  volatile FileOutputStream trace;
  volatile boolean stopped;
  volatile boolean hooked;
  /** The time of day in microseconds, less the monotonic clock. */
  volatile long clockOffset;

  Recorder(ThreadGroup root, String name) {
    super(root, name);
  }

  static String tag(long pid) {
    long noise = new Random().nextLong() ^ pid * 0x9e3779b97f4a7c15L ^ System.currentTimeMillis();
    return Long.toString(noise >>> 2 | 1L << 62, 36).substring(4);
  }

  Recorder open() {
    try {
      // A test may have mocked Instant.now, so the start of a millisecond gives the precision.
      long before = System.currentTimeMillis();
      long millis = before;
      long end = System.nanoTime() + 1000000;
      while (millis == before && System.nanoTime() < end) millis = System.currentTimeMillis();
      clockOffset = millis * 1000 - System.nanoTime() / 1000;
      // A JDK class whose first use overflows the stack stays broken, so they are used here.
      Values rehearsal = new Values(shapes);
      rehearsal.value(new Object[] {0.1, 0.1f, new Call(null, null), Arrays.asList(tag)}, false);
      rehearsal.failure(overflow, false);
      // Opening a pipe could block. A stream, unlike a channel, is deaf to interrupts.
      if (file.isFile() || !file.exists()) trace = new FileOutputStream(file, true);
    } catch (IOException | RuntimeException unwritable) {
      trace = null;
    }
    stopped = trace == null;
    unmeasured.set(SIZE_CHECK_BYTES);
    return this;
  }

  @Override
  public void accept(Predicate<Field> opener) {
    shapes.openers.add(opener);
  }

  @Override
  public BiConsumer<Object, Throwable> apply(Object[] values) {
    if (stopped) return null;
    Lane lane = lane();
    if (lane.busy) return null;
    lane.busy = true;
    try {
      return lane.enter(new Call(lane, site(values)), values);
    } finally {
      lane.busy = false;
    }
  }

  Lane newLane() {
    return new Lane(this);
  }

  Lane lane() {
    Lane lane = lanes.get();
    if (lane == null) {
      lane = newLane();
      lanes.set(lane);
    }
    return lane;
  }

  Site newSite(String description) {
    return new Site(description, shapes, "");
  }

  Site site(Object[] values) {
    String description = (String) values[values.length - 1];
    Site known = sites.get(description);
    if (known != null) return known;
    sites.putIfAbsent(description, newSite(description));
    return sites.get(description);
  }

  /** Whether anything but the end of a written call may still be written. */
  boolean hasRoom() {
    if (maxBytes > 0 && unmeasured.get() >= SIZE_CHECK_BYTES) {
      unmeasured.set(0);
      if (file.length() >= maxBytes) stopAtLimit();
    }
    return !stopped;
  }

  synchronized void stopAtLimit() {
    if (stopped) return;
    Line line = new Line().raw("{\"p\":\"limit\",\"pr\":\"").raw(tag);
    write(line.raw("\",\"bytes\":").number(maxBytes).raw("}\n"));
    stopped = true;
  }

  /** Nothing is called after the write, so a stack overflow means that it did not happen. */
  void write(Line line) {
    FileOutputStream out = trace;
    if (out == null) return;
    unmeasured.addAndGet(line.length);
    try {
      out.write(line.bytes, 0, line.length);
    } catch (IOException full) {
      stopped = true;
      trace = null;
    }
  }

  void writeCount(Site site, long count, boolean end) {
    if (!hasRoom()) return;
    Line line = new Line().raw("{\"p\":\"count\",\"pr\":\"").raw(tag).raw(site.nameAndRef);
    write(line.raw("\",\"n\":").number(count).raw(end ? ",\"end\":true}\n" : "}\n"));
  }

  synchronized void runAtExit() {
    if (hooked) return;
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(getParent(), this, getName()));
    } catch (RuntimeException alreadyExiting) {
      // The counts stay lower bounds.
    }
    hooked = true;
  }

  /** Writes the final counts. */
  @Override
  public void run() {
    try {
      for (Site site : sites.values()) {
        long count = site.counted.get();
        site.finalCount = count;
        if (count > 0) writeCount(site, count, true);
      }
    } catch (Throwable unrecorded) {
      // The JVM would print it.
    }
  }
}
