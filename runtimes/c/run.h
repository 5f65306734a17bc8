/* What a process knows of the `run` that it is part of, and the memory that probes borrow. */

/* A probed site's reference is followed by eight hex digits: these traits, then its number of
 * lines. */
enum {
  OURO_HAS_STATE = 1, OURO_HAS_STEPS = 2, OURO_HAS_WATCH = 4, OURO_IS_TEST = 8, OURO_BUILDS = 16,
  OURO_FREES = 32, OURO_ALLOCATES = 64
};
enum { OURO_MOST_LINES = 20000, OURO_BLOCKS = 16384, OURO_BLOCK_BYTES = 192 << 10 };

typedef struct ouro_run_state {
  const char *settings, *focus; /* each holds lines */
  ouro_counter test_calls;
  int in_test, is_focused, failures;
  unsigned is_late;
  char test[64];
  const char *test_file;
  ouro_counter taken[OURO_BLOCKS / 64];
  char *blocks[OURO_BLOCKS];
  unsigned char idle_flags[3 * OURO_MOST_LINES]; /* for calls that are not recorded */
} ouro_run_state;

OURO_SHARED ouro_run_state ouro_run;

/* Reads the start of a file, and puts a NUL after it. */
static OURO_APART long ouro_read(const char *path, char *to, ouro_size size) {
  long file = ouro_sys_open_to_read(path),
       got = file < 0 ? 0 : ouro_sys_read((int)file, to, size - 1);
  if (file >= 0) ouro_sys_close((int)file);
  to[got < 0 ? 0 : got] = 0;
  return got;
}

/* The lines of a file, each with a NUL for its end and an empty one last; null if there are none.
 */
static OURO_APART const char *ouro_read_lines(const char *path) {
  long size = 4 << 20, lines = path ? ouro_sys_map((unsigned)size) : -1;
  if (lines % OURO_PAGE || (size = ouro_read(path, (char *)lines, (ouro_size)size - 1)) <= 0)
    return 0;
  while (size--)
    if (((char *)lines)[size] == '\n') ((char *)lines)[size] = 0;
  return (const char *)lines;
}

static OURO_APART const char *ouro_variable(const char *name) {
  const char *line = ouro_run.settings;
  if (!line) return ouro_getenv(name);
  for (; *line; line += ouro_length(line) + 1)
    if (ouro_begins(line, name) && line[ouro_length(name)] == '=')
      return line + ouro_length(name) + 1;
  return 0;
}

/* A child with an environment of its own finds the settings in a file. Once the run is over, a
 * program that it left behind records nothing. */
static void ouro_find_settings(void) {
  if (!ouro_getenv(OURO_TRACE_VARIABLE) &&
      !(ouro_run.settings = ouro_read_lines(ouro_settings_path)))
    ouro_process.stopped = 1;
}

static ouro_u64 ouro_probes_of(const char *site) {
  ouro_u64 digits = 0;
  if (site[8]) __builtin_memcpy(&digits, site + 8, 8);
  return digits;
}

static OURO_APART unsigned ouro_parse(const char *digits, int most, unsigned base) {
  unsigned number = 0;
  for (; most-- && *digits >= '0'; digits++)
    number = number * base + (unsigned)(*digits - (*digits < 'a' ? '0' : 'a' - 10));
  return number;
}

static int ouro_prepare_probes(ouro_function *function, const char *site) {
  if (!(function->probes = ouro_probes_of(site))) return 1;
  function->traits = ouro_parse(site + 8, 3, 16);
  function->span = ouro_parse(site + 11, 5, 16);
  function->line = ouro_parse(ouro_field(site, 3), 10, 10);
  return (function->flags = (unsigned char *)ouro_allocate(3 * function->span)) != 0;
}

/* Memory for one call, which begins with its own number. It holds what its last user left. */
static OURO_APART void *ouro_borrow(void) {
  unsigned word, number;
  for (word = 0; word < OURO_BLOCKS / 64; word++) {
    ouro_u64 taken;
    long block;
    while (~(taken = OURO_LOAD(ouro_run.taken[word]))) {
      if (!OURO_SWAP(ouro_run.taken[word], taken, taken | (taken + 1))) continue;
      number = 64 * word + (unsigned)__builtin_ctzll(~taken);
      if (ouro_run.blocks[number]) return ouro_run.blocks[number];
      if ((block = ouro_sys_map(OURO_BLOCK_BYTES)) % OURO_PAGE) return 0;
      *(unsigned *)block = number;
      return ouro_run.blocks[number] = (char *)block;
    }
  }
  return 0;
}

static OURO_APART void ouro_give_back(void *block) {
  unsigned number = *(unsigned *)block;
  __atomic_and_fetch(&ouro_run.taken[number / 64], ~((ouro_u64)1 << number % 64), __ATOMIC_RELEASE);
}

/* Whether this is a test that the focus leaves out. */
static int ouro_is_sidelined(void) {
  return ouro_run.focus && OURO_LOAD(ouro_run.in_test) && !ouro_run.is_focused;
}

static char *ouro_add_test(char *at) {
  if (!OURO_LOAD(ouro_run.in_test)) return at;
  return OURO_COPY(
      ouro_copy(OURO_COPY(at, ",\"te\":\""), ouro_run.test, ouro_length(ouro_run.test)), "\"");
}

/* Begins `"key":` in an object that `opening` begins if this is its first key. */
static OURO_APART char *ouro_key(char *at, const char *start, const char *opening, const char *key,
                                 ouro_size size) {
  at = at == start ? ouro_copy(at, opening, ouro_length(opening)) : OURO_COPY(at, ",");
  return OURO_COPY(ouro_copy(OURO_COPY(at, "\""), key, size), "\":");
}

/* Adds a value as a JSON string, which `end` may cut. */
static OURO_APART char *ouro_quoted(ouro_text *text, char *at, char *end, const ouro_value *value,
                                    int depth) {
  ouro_begin_value(text, OURO_COPY(at, "\""));
  text->end = end - 5;
  text->depth = depth;
  if (value) value->show(text, value);
  else OURO_PUT(text, OURO_MASKED_MARKER);
  return OURO_COPY(text->at, "\"");
}

/* The name of the parameter at `index`, which ends at a comma; null if a `*` covers it. */
static OURO_APART const char *ouro_parameter(const ouro_call *call, long index, ouro_size *size) {
  const char *name = index < 0 ? "this" : ouro_field(call->site, 4);
  for (;; name += *size + 1) {
    for (*size = 0; name[*size] && name[*size] != ',';) ++*size;
    if (index-- <= 0) return *name == '*' || *size > 100 ? 0 : name;
    if (!name[*size]) return 0;
  }
}
