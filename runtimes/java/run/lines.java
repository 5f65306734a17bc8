/** The steps of one call, with its loops folded. */
static final class Steps {
  final ProbedCall call;
  final Line line = new Line();
  final long[] hits;
  final Map<Long, Integer> moves = new HashMap<>();
  final ArrayDeque<Step> held = new ArrayDeque<>();
  /** Each local as it was last read. */
  final Map<String, String> known = new HashMap<>();
  final Map<String, Boolean> secret = new HashMap<>();
  /** What has come of the latest step. */
  Map<String, String> changed;
  Boolean condition;
  long count;
  int latestLine;

  static final class Step {
    long number;
    int line;
    Boolean condition;
    Map<String, String> changed;
  }

  Steps(ProbedCall call) {
    this.call = call;
    hits = new long[call.probed.lineCount];
  }

  void read(Object[] pairs) {
    for (int at = 0; at < pairs.length; at += 2) {
      String name = (String) pairs[at];
      if (!secret.containsKey(name)) secret.put(name, call.lane.recorder.shapes.isSecret(name));
      String text = call.thread.texts.steady(pairs[at + 1], secret.get(name));
      if (text.equals(known.put(name, text))) continue;
      if (changed == null) changed = new LinkedHashMap<>();
      changed.put(name, text);
    }
  }

  Step next(int number) {
    Step step = new Step();
    step.number = ++count;
    step.line = number;
    step.condition = condition;
    step.changed = changed;
    condition = null;
    changed = null;
    latestLine = number;
    return step;
  }

  synchronized void step(int number) {
    hits[number - call.probed.firstLine]++;
    Long move = (latestLine * 3L + (condition == null ? 0 : condition ? 1 : 2)) << 32 | number;
    int times = moves.getOrDefault(move, 0);
    held.add(next(number));
    if (times < STEP_REPEATS) {
      moves.put(move, times + 1);
      flush();
    } else if (held.size() > HELD_STEPS) {
      Map<String, String> dropped = held.remove().changed;
      if (dropped == null) return;
      Step heir = held.element();
      if (heir.changed != null) dropped.putAll(heir.changed);
      heir.changed = dropped;
    }
  }

  synchronized void flush() {
    while (!held.isEmpty()) call.thread.session.finish(record(held.remove()));
  }

  Line record(Step step) {
    call.thread.session.record(line, "line", "id", call.id).raw(",\"n\":").number(step.number);
    if (step.line > 0) line.raw(",\"l\":").number(step.line);
    if (step.condition != null) line.raw(step.condition ? ",\"c\":true" : ",\"c\":false");
    Texts.addObject(line, "v", step.changed);
    return line;
  }

  synchronized void finish() {
    flush();
    Step last = next(0);
    String separator = "\"";
    record(last).raw(",\"hits\":{");
    for (int at = 0; at < hits.length; at++) {
      if (hits[at] == 0) continue;
      if (line.isFull()) {
        call.thread.session.finish(line.raw("}"));
        last.changed = null;
        last.condition = null;
        record(last).raw(",\"hits\":{");
        separator = "\"";
      }
      line.raw(separator).number(call.probed.firstLine + at).raw("\":").number(hits[at]);
      separator = ",\"";
    }
    call.thread.session.finish(line.raw("}"));
  }
}
