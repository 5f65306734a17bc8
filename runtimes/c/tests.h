/* Tests, their limits, and what ran in each. A process runs one test at a time, on any threads. */

typedef struct ouro_file_name {
  struct ouro_file_name *next;
  const char *compiled_as, *label;
} ouro_file_name;

OURO_SHARED ouro_file_name *ouro_file_names;
#ifdef __ELF__
extern const char ouro_has_runner __attribute__((__weak__));
#endif

static int ouro_is_within_limit(ouro_call *call, unsigned depth) {
  ouro_function *function = call->function;
  if (!OURO_LOAD(ouro_run.in_test))
    return ouro_take_turn(&function->written, ouro_process.max_calls);
  if (ouro_is_sidelined() && ouro_run.test_calls)
    return ouro_take_turn(&function->shared, ouro_run.test_calls);
  if (ouro_run.focus || !ouro_run.test_calls ||
      function->traits & (OURO_HAS_STEPS | OURO_HAS_WATCH) ||
      depth + ouro_run.is_late <= ouro_thread.test_depth + OURO_SHALLOW_DEPTH)
    return ouro_take_turn(&function->shallow, ouro_process.max_calls);
  if (ouro_run.is_late && depth > ouro_thread.test_depth + OURO_SHALLOW_DEPTH)
    return ouro_take_turn(&function->shared, ouro_run.test_calls);
  return ouro_take_turn(&function->deep, ouro_run.test_calls);
}

static void ouro_forget_run(ouro_function *function) {
  function->ran = function->shallow = function->deep = function->shared = 0;
  if (function->flags) __builtin_memset(function->flags, 0, 3 * function->span);
}

/* Adds one function's part of `ran`, from the line `from` on; gives the line at which to go on. */
static OURO_APART unsigned ouro_add_ran(char **place, const char *end, ouro_function *function,
                                        unsigned from) {
  char *at = ouro_copy(OURO_COPY(*place, "[\""), &function->ref, 8);
  unsigned to, line, kind, count = 0;
  for (to = from; to < function->span && at + 11 * count + 80 < end; to++)
    for (kind = 0; kind < 3; kind++) count += OURO_LOAD(function->flags[3 * to + kind]);
  at = ouro_number(OURO_COPY(at, "\","), __atomic_exchange_n(&function->ran, 0, __ATOMIC_RELAXED));
  for (kind = 0; kind < 3; kind++) {
    at = OURO_COPY(at, ",[");
    for (line = from; line < to && at + 20 < end; line++) {
      if (!OURO_LOAD(function->flags[3 * line + kind])) continue;
      OURO_STORE(function->flags[3 * line + kind], 0);
      at = ouro_number(at[-1] == '[' ? at : OURO_COPY(at, ","), function->line + line);
    }
    at = OURO_COPY(at, "]");
  }
  *place = OURO_COPY(at, "],");
  return to;
}

/* Writes what has run since the last time. A call that began before then is looked at only
 * `at_last`. */
static OURO_APART void ouro_write_ran(int at_last) {
  char record[OURO_RECORD_BYTES - 1], *const end = record + sizeof record - 8;
  char *const start = OURO_COPY(ouro_add_test(OURO_COPY(record, "{\"p\":\"ran\"")), ",\"fns\":["),
              *at = start;
  ouro_function *function;
  unsigned line;
  if (OURO_LOAD(ouro_process.stopped)) return;
  for (function = OURO_LOAD(ouro_process.newest); function; function = function->older) {
    int has_run = OURO_LOAD(function->ran) != 0;
    for (line = 0; at_last && !has_run && line < 3 * function->span; line++)
      has_run = OURO_LOAD(function->flags[line]);
    if (!has_run || !OURO_LOAD(function->announced)) continue;
    OURO_STORE(function->shallow, 0);
    OURO_STORE(function->deep, 0);
    line = 0;
    do {
      if (at + 400 > end) ouro_write(record, OURO_COPY(at - 1, "]}\n")), at = start;
      line = ouro_add_ran(&at, end, function, line);
    } while (line < function->span);
  }
  if (at != start) ouro_write(record, OURO_COPY(at - 1, "]}\n"));
}

void ouro_name_file(const char *compiled_as, const char *label) {
  ouro_file_name *name =
      OURO_LOAD(ouro_process.ready) ? (ouro_file_name *)ouro_allocate(sizeof *name) : 0;
  if (!name) return;
  name->next = ouro_file_names;
  name->compiled_as = compiled_as;
  name->label = label;
  ouro_file_names = name;
}

/* The trace's name for a file that a test runner names. */
static OURO_APART const char *ouro_label_of(const char *file) {
  const ouro_file_name *name;
  const char *root = ouro_variable("OUROBOROS_C_ROOT");
  for (name = ouro_file_names; name && file; name = name->next)
    if (ouro_same(name->compiled_as, file)) return name->label;
  return file && root && ouro_begins(file, root) && file[ouro_length(root)] == '/'
             ? file + ouro_length(root) + 1
             : file;
}

static OURO_APART char *ouro_add_words(char *at, const char *words, ouro_size characters,
                                       ouro_size bytes) {
  ouro_text text;
  ouro_begin_text(&text, OURO_COPY(at, "\""), at + bytes);
  text.room = characters;
  ouro_put_bytes(&text, words, ouro_length(words), '\n');
  return OURO_COPY(text.at, "\"");
}

static char *ouro_add_place(char *at, const char *file, long line) {
  if (!file || line <= 0) return at;
  return ouro_number(
      OURO_COPY(ouro_add_words(OURO_COPY(at, ",\"file\":"), file, 400, 400), ",\"line\":"),
      (ouro_u64)line);
}

static OURO_APART void ouro_join_test(const char *name) {
  const char *line = ouro_run.focus;
  while (line && *line && !ouro_same(line, name)) line += ouro_length(line) + 1;
  ouro_run.is_focused = line && *line;
  ouro_run.is_late = OURO_LOAD(ouro_process.serial) > OURO_SUITE_CALLS;
  ouro_run.failures = 0;
  ouro_thread.test_depth = ouro_thread.depth;
  OURO_STORE(ouro_run.in_test, 1);
}

void ouro_begin_test(const char *name, const char *file, long line) {
  char record[OURO_RECORD_BYTES - 1], *at;
  int error = *ouro_errno();
  if (!OURO_LOAD(ouro_process.ready) || OURO_LOAD(ouro_process.stopped)) return;
  ouro_write_ran(0);
  *ouro_id(ouro_run.test, ouro_process.tag, OURO_ADD(ouro_process.serial, 1)) = 0;
  at = ouro_copy(OURO_COPY(record, "{\"p\":\"test\",\"id\":\""), ouro_run.test,
                 ouro_length(ouro_run.test));
  at = ouro_add_words(OURO_COPY(at, "\",\"name\":"), name, 3000, 3000);
  ouro_write(record,
             OURO_COPY(ouro_add_place(at, ouro_run.test_file = ouro_label_of(file), line), "}\n"));
  ouro_join_test(name);
  *ouro_errno() = error;
}

void ouro_fail_test(const char *message, const char *file, long line) {
  char record[OURO_RECORD_BYTES - 1], *at, *start;
  const char *files[OURO_STACK_FRAMES];
  long lines[OURO_STACK_FRAMES];
  const ouro_link *link = &ouro_thread.ring[ouro_thread.depth % OURO_RING];
  const ouro_call *call;
  ouro_text probe;
  int error = *ouro_errno(), count = 0, own = 0, frame;
  if (!OURO_LOAD(ouro_run.in_test) || OURO_ADD(ouro_run.failures, 1) > 20) return;
  ouro_forget_pages(&probe);
  if (file && line > 0) files[0] = ouro_label_of(file), lines[count++] = line;
  for (; count < OURO_STACK_FRAMES && link->depth > ouro_thread.test_depth &&
         (call = ouro_call_at(link, &probe)) != 0;
       link = &call->parent) {
    files[count] = ouro_field(call->site, 2);
    lines[count] = (long)call->ouro_line;
    /* The innermost call is at the assertion, though it may know that by another of its lines. */
    if (call->ouro_line &&
        !(count == 1 && link->depth == ouro_thread.depth && ouro_same(files[0], files[1])))
      count++;
  }
  while (own < count && !(ouro_run.test_file && ouro_same(files[own], ouro_run.test_file))) own++;
  at = ouro_add_words(
      OURO_COPY(ouro_add_test(OURO_COPY(record, "{\"p\":\"fail\"")), ",\"message\":"), message,
      OURO_MESSAGE_CHARACTERS, 2800);
  if (count) at = ouro_add_place(at, files[own % count], lines[own % count]);
  for (start = at, frame = 0; frame < count && at + 440 < record + sizeof record; frame++) {
    at = ouro_add_words(at == start ? OURO_COPY(at, ",\"stack\":[[") : OURO_COPY(at, ",["),
                        files[frame], 400, 400);
    at = OURO_COPY(ouro_number(OURO_COPY(at, ","), (ouro_u64)lines[frame]), "]");
  }
  ouro_write(record, at == start ? OURO_COPY(at, "}\n") : OURO_COPY(at, "]}\n"));
  *ouro_errno() = error;
}

void ouro_end_test(const char *outcome) {
  char record[160], *at;
  int error = *ouro_errno();
  if (!OURO_LOAD(ouro_run.in_test)) return;
  ouro_write_ran(0);
  at = OURO_COPY(ouro_add_test(OURO_COPY(record, "{\"p\":\"end\"")), ",\"outcome\":\"");
  ouro_write(record, OURO_COPY(ouro_copy(at, outcome, ouro_length(outcome)), "\"}\n"));
  OURO_STORE(ouro_run.in_test, 0);
  *ouro_errno() = error;
}

static OURO_APART char *ouro_process_path(char *path, unsigned pid, const char *name) {
  ouro_copy(ouro_number(OURO_COPY(path, "/proc/"), pid), name, ouro_length(name) + 1);
  return path;
}

/* CTest tells a test nothing of its name. So a process notes which child of CTest it is or descends
 * from, with that child's command and CTest's log, where the tool later finds its name and outcome.
 */
static OURO_APART void ouro_join_ctest(void) {
  const char *list = ouro_variable("OUROBOROS_C_PROCESSES"),
             *run = ouro_variable("OUROBOROS_C_RUN"), *name_end;
  char path[64], line[8192], *at, *command;
  unsigned child = 0, parent = ouro_process.pid, descriptor;
  long size, file;
  if (!list || !run ||
      !(ouro_run.settings || ouro_getenv("CTEST_INTERACTIVE_DEBUG_MODE") ||
        ouro_getenv("DART_TEST_FROM_DART")))
    return;
  while (ouro_read(ouro_process_path(path, parent, "/stat"), line, 128),
         !ouro_find(line, " (ctest) ")) {
    if (!(name_end = ouro_find(line, ") "))) return;
    child = parent;
    parent = ouro_parse(name_end + 4, 10, 10);
  }
  *ouro_number(OURO_COPY(ouro_copy(ouro_run.test, run, ouro_length(run) % 32), "-"), child) = 0;
#ifdef __ELF__
  if (&ouro_has_runner) *ouro_run.test = 0;
#endif
  at = OURO_COPY(ouro_copy(line, ouro_run.test, ouro_length(ouro_run.test)), "\t");
  for (descriptor = 3; descriptor < 64; descriptor++) {
    *ouro_number(path + ouro_length(ouro_process_path(path, parent, "/fd/")), descriptor) = 0;
    size = ouro_sys_link(path, at, 2048);
    at[size < 0 ? 0 : size] = 0;
    if (ouro_find(at, "/Testing/Temporary/LastTest")) break;
  }
  command = OURO_COPY(at + (descriptor < 64 ? ouro_length(at) : 0), "\t");
  if ((size = ouro_read(ouro_process_path(path, child, "/cmdline"), command, 4096)) <= 0) return;
  for (at = command; at < command + size - 1; at++)
    if ((unsigned char)*at < ' ') *at = ' ';
  *at = 0;
  if (*ouro_run.test) ouro_join_test(command);
  if ((file = ouro_sys_open(list)) < 0) return;
  ouro_append((int)file, line, OURO_COPY(at, "\n"));
  ouro_sys_close((int)file);
}
