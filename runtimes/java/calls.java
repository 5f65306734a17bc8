/** A wrapped function, with the fixed parts of its records. */
static class Site {
  final AtomicLong calls = new AtomicLong();
  /** Those of the calls that were past a limit. */
  final AtomicLong counted = new AtomicLong();
  final boolean minimal;
  final String ref;
  final String[] params;
  final boolean[] masked;
  final byte[] name;
  final byte[] nameAndRef;
  final Line declaration;
  volatile boolean declared;
  /** The count that is on file as final, or zero. */
  volatile long finalCount;

  Site(String description, Shapes shapes, String moreKeys) {
    String[] parts = description.split("\\|", 5);
    minimal = parts[0].startsWith("-");
    ref = parts[0].substring(minimal ? 1 : 0);
    name = new Line().raw("\",\"fn\":\"").text(parts[1], 300).toBytes();
    nameAndRef = new Line().raw(name).raw("\",\"f\":\"").raw(ref).toBytes();
    Line line = new Line().raw("{\"p\":\"fn\",\"f\":\"").raw(ref).raw(name);
    line.raw("\",\"file\":\"").text(parts[4], 2000).raw("\",\"line\":").raw(parts[2]);
    line.raw(",\"params\":[");
    params = parts[3].isEmpty() ? new String[0] : parts[3].split(",");
    masked = new boolean[params.length];
    for (int at = 0; at < params.length; at++) {
      masked[at] = shapes.isSecret(params[at]);
      if (!line.isFull()) line.raw(at == 0 ? "\"" : ",\"").text(params[at], 200).raw("\"");
    }
    declaration = line.raw("]").raw(moreKeys).raw(minimal ? ",\"min\":true}\n" : "}\n");
  }

  void declareTo(Recorder recorder) {
    if (declared) return;
    recorder.write(declaration);
    declared = true;
  }

  /** Whether this is the first call to make the final count untrue, as the JVM shuts down. */
  boolean reopens(long count) {
    if (finalCount == 0 || count <= finalCount) return false;
    finalCount = 0;
    return true;
  }
}

/** A call in progress, or one whose end has yet to be written. */
static class Call implements BiConsumer<Object, Throwable> {
  final Lane lane;
  final Site site;
  Call parent;
  /** The way back down, while callers are written late. */
  Call child;
  Call nextEnded;
  /** Zero until the entry is written. */
  long id;
  long start;
  long end;
  /** Let go once written, so that the program's objects are collected as before. */
  Object[] values;
  Object result;
  Throwable thrown;
  /** The last exception that came out of a call that this one made. */
  Throwable received;

  Call(Lane lane, Site site) {
    this.lane = lane;
    this.site = site;
  }

  /** Whether it is within its limit. It is asked once. */
  boolean isAdmitted() {
    long most = lane.recorder.maxCalls;
    return most == 0 || site.calls.incrementAndGet() <= most;
  }

  /** Adds keys to the entry, which is in the lane's line. */
  void extendEntry() {}

  void writeExit(long now) {
    if (thrown != null) lane.writeLate(this);
    if (id != 0) lane.writeExit(this, now);
  }

  /** Adds keys to the exit, which is in the lane's line. */
  void extendExit() {}

  /** Calls nothing outside the try. An end with no stack left to write it waits for the next. */
  @Override
  public void accept(Object returned, Throwable raised) {
    Call innermost = lane.current;
    lane.current = parent;
    if (raised != null && parent != null) parent.received = raised;
    if (id == 0 && raised == null && innermost == this && lane.firstEnded == null) return;
    result = returned;
    thrown = raised;
    for (Call ended = innermost; ended != null && ended != parent; ended = ended.parent) {
      // A call still open beneath this one overflowed the stack on its way here.
      if (ended != this) ended.thrown = lane.recorder.overflow;
      if (lane.firstEnded == null) lane.firstEnded = ended;
      else lane.lastEnded.nextEnded = ended;
      lane.lastEnded = ended;
    }
    lane.busy = true;
    try {
      end = System.nanoTime();
      for (; lane.firstEnded != null; lane.firstEnded = lane.firstEnded.nextEnded) {
        lane.firstEnded.writeExit(end);
      }
      lane.lastEnded = null;
    } catch (Throwable postponed) {
      // It stays in the queue.
    } finally {
      lane.busy = false;
    }
  }
}

/** One thread's calls, and the buffer for their records. */
static class Lane {
  final Recorder recorder;
  final Values line;
  final byte[] entryId;
  final byte[] parentId;
  final byte[] exitId;
  final byte[] thread;
  Call current;
  Call firstEnded;
  Call lastEnded;
  /** Set while recording, when an exception's getMessage may call wrapped code. */
  boolean busy;
  long second = Long.MIN_VALUE;
  byte[] entryHead;
  int[] lengths = {};

  Lane(Recorder recorder) {
    this.recorder = recorder;
    line = new Values(recorder.shapes);
    entryId = line.clear().raw("Z\",\"id\":\"").raw(recorder.tag).raw("-").toBytes();
    parentId = line.clear().raw("\",\"pa\":\"").raw(recorder.tag).raw("-").toBytes();
    exitId = line.clear().raw("{\"p\":\"out\",\"id\":\"").raw(recorder.tag).raw("-").toBytes();
    // Numbered here, because a subclass may override Thread.getId.
    line.clear().raw("\",\"th\":\"").number(recorder.pid).raw(".");
    thread = line.number(recorder.lastLane.incrementAndGet()).toBytes();
  }

  Call enter(Call call, Object[] values) {
    call.parent = current;
    call.values = values;
    call.start = System.nanoTime();
    if (call.isAdmitted()) {
      writeLate(current);
      if (!writeEntry(call, false)) return null;
      current = call;
      call.start = System.nanoTime();
      return call;
    }
    Site site = call.site;
    long past = site.counted.incrementAndGet();
    if (past == 1 || past % COUNT_INTERVAL == 0 || site.reopens(past)) {
      if (past % COUNT_INTERVAL == 0 && past < THINNING * (past & -past)) writeLate(current);
      recorder.runAtExit();
      recorder.writeCount(site, past, false);
    }
    current = call;
    return call;
  }

  /** Writes the entries that are missing from a call and its callers, outermost first. */
  void writeLate(Call innermost) {
    Call outermost = null;
    for (Call call = innermost; call != null && call.id == 0; call = call.parent) {
      call.child = outermost;
      outermost = call;
    }
    while (outermost != null && writeEntry(outermost, true)) {
      Call written = outermost;
      outermost = written.child;
      written.child = null;
    }
  }

  boolean writeEntry(Call call, boolean late) {
    if (!recorder.hasRoom()) return false;
    Site site = call.site;
    site.declareTo(recorder);
    long id = recorder.lastId.incrementAndGet();
    beginEntry(call.start);
    line.raw(entryId).number(id);
    if (call.parent != null) line.raw(parentId).number(call.parent.id);
    line.raw(thread).raw(site.nameAndRef).raw("\",\"a\":\"");
    writeArguments(call.values, site.masked);
    if (late) line.raw(",\"late\":true");
    call.extendEntry();
    recorder.write(line.raw("}\n"));
    call.id = id;
    call.values = null;
    return true;
  }

  void writeArguments(Object[] values, boolean[] masked) {
    int count = values.length - 1;
    if (lengths.length < count) lengths = new int[count];
    line.most -= 5 * count;
    int shown = 0;
    for (; shown < count && !line.isFull(); shown++) {
      if (shown > 0) line.raw(", ");
      lengths[shown] = line.value(values[shown], masked[shown]);
    }
    if (shown > 0 && shown < count && !line.cut) {
      line.raw(Line.ELLIPSIS);
      lengths[shown - 1]++;
    }
    line.raw("\",\"k\":\"\"");
    if (shown < 2) return;
    for (int at = 0; at < shown; at++) line.raw(at == 0 ? ",\"al\":[" : ",").number(lengths[at]);
    line.raw("]");
  }

  void beginEntry(long monotonic) {
    long micros = recorder.clockOffset + monotonic / 1000;
    if (micros / 1000000 != second) {
      // The clocks part when the machine sleeps or its time is set.
      long offset = System.currentTimeMillis() * 1000 - System.nanoTime() / 1000;
      if (Math.abs(offset - recorder.clockOffset) > 500000) recorder.clockOffset = offset;
      micros = recorder.clockOffset + monotonic / 1000;
      entryHead = line.clear().raw("{\"p\":\"in\",\"t\":\"").time(micros / 1000000).toBytes();
      second = micros / 1000000;
    }
    line.clear().raw(entryHead).digits(micros % 1000000, 6);
  }

  void writeExit(Call call, long now) {
    line.clear().raw(exitId).number(call.id).raw(call.site.name);
    if (call.thrown != null) {
      line.raw("\",\"x\":\"");
      line.failure(call.thrown, call.site.minimal);
    } else if (call.site.minimal || call.result == call) {
      line.raw(call.site.minimal ? "\",\"r\":\"" : "\",\"r\":\"void");
    } else {
      line.raw("\",\"r\":\"");
      line.value(call.result, false);
    }
    long nanos = Math.max(0, (call.end == 0 ? now : call.end) - call.start);
    line.raw("\",\"d\":").number(nanos / 1000000000).raw(".").digits(nanos % 1000000000, 9);
    call.extendExit();
    recorder.write(line.raw("}\n"));
  }
}
