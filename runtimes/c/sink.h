/* The trace file, and the records of functions and calls. */

static OURO_APART long ouro_append(int file, const char *record, const char *end) {
  ouro_size size = (ouro_size)(end - record);
  long outcome;
  /* A write past `ulimit -f` would kill the program. */
  if (ouro_process.system_max_bytes &&
      (ouro_u64)ouro_sys_size(file) + size > ouro_process.system_max_bytes)
    return 0;
  do outcome = ouro_sys_write(file, record, size);
  while (outcome == -OURO_EINTR);
  return outcome;
}

static OURO_APART void ouro_check_size(int file) {
  char record[80], *at = record;
  long size = ouro_sys_size(file);
  if (!ouro_process.max_bytes || size < 0 || (ouro_u64)size < ouro_process.max_bytes) return;
  if (!OURO_SWAP(ouro_process.stopped, 0, 1)) return;
  at = ouro_copy(OURO_COPY(at, "{\"p\":\"limit\",\"pr\":\""), &ouro_process.tag, 8);
  at = ouro_number(OURO_COPY(at, "\",\"bytes\":"), ouro_process.max_bytes);
  ouro_append(file, record, OURO_COPY(at, "}\n"));
}

static OURO_APART int ouro_open(void) {
  int file = (int)ouro_sys_open(ouro_process.path), least, moved = -1;
  if (file < 0) return -1;
  /* A high number leaves the program's own descriptors as they were, and if the program closes
   * ours, no file of its own is likely to take the number and get our records. */
  for (least = 1000; least && moved < 0; least /= 5) moved = (int)ouro_sys_duplicate(file, least);
  ouro_sys_close(file);
  if (moved < 0) return -1;
  if (OURO_SWAP(ouro_process.descriptor, 0, moved + 1)) ouro_check_size(moved);
  else ouro_sys_close(moved);
  return OURO_LOAD(ouro_process.descriptor) - 1;
}

static int ouro_descriptor(void) {
  int file = OURO_LOAD(ouro_process.descriptor) - 1;
  return file < 0 ? ouro_open() : file;
}

/* Opening the file may find it full. */
static int ouro_is_recording(void) {
  return !OURO_LOAD(ouro_process.stopped) && ouro_descriptor() >= 0 &&
         !OURO_LOAD(ouro_process.stopped);
}

static OURO_APART void ouro_write(const char *record, const char *end) {
  ouro_u64 size = (ouro_u64)(end - record);
  long outcome = -OURO_EBADF;
  int file = -1, tries;
  for (tries = 0; tries < 2 && outcome == -OURO_EBADF; tries++) {
    if (tries) (void)OURO_SWAP(ouro_process.descriptor, file + 1, 0);
    if ((file = ouro_descriptor()) < 0) return;
    outcome = ouro_append(file, record, end);
  }
  OURO_HUSH(); /* To Valgrind, the size of an unset value is unset too. */
  if (OURO_ADD(ouro_process.bytes, size) % OURO_SIZE_CHECK_BYTES < size) ouro_check_size(file);
  OURO_UNHUSH();
}

/* A site is "ref\0name\0file\0line\0parameters", with the name and file escaped for JSON. */
static OURO_APART const char *ouro_field(const char *site, int index) {
  while (index--) site += ouro_length(site) + 1;
  return site;
}

static OURO_APART char *ouro_name(char *at, const ouro_function *function) {
  return ouro_copy(OURO_COPY(at, "\",\"fn\":\""), function + 1, function->name_size);
}

static char *ouro_id(char *at, ouro_u64 tag, ouro_u64 serial) {
  return ouro_number(OURO_COPY(ouro_copy(at, &tag, 8), "-"), serial);
}

static char *ouro_timestamp(char *at, ouro_u64 nanoseconds) {
  ouro_u64 seconds = nanoseconds / 1000000000;
  /* Days since 1 March of the year 0, so that a leap day ends its year. */
  unsigned days = (unsigned)(seconds / 86400) + 719468, time = (unsigned)(seconds % 86400);
  unsigned century = (4 * days + 3) / 146097, in_century = (4 * days + 3) % 146097 / 4;
  unsigned year = (4 * in_century + 3) / 1461, in_year = (4 * in_century + 3) % 1461 / 4;
  unsigned month = (5 * in_year + 2) / 153;
  at = ouro_digits(at, 100 * century + year + (month > 9), 4);
  at = ouro_digits(OURO_COPY(at, "-"), (month + 2) % 12 + 1, 2);
  at = ouro_digits(OURO_COPY(at, "-"), (5 * in_year + 2) % 153 / 5 + 1, 2);
  at = ouro_digits(OURO_COPY(at, "T"), time / 3600, 2);
  at = ouro_digits(OURO_COPY(at, ":"), time / 60 % 60, 2);
  at = ouro_digits(OURO_COPY(at, ":"), time % 60, 2);
  at = ouro_digits(OURO_COPY(at, "."), nanoseconds % 1000000000 / 1000, 6);
  return OURO_COPY(at, "Z");
}

static OURO_APART void ouro_write_function(ouro_function *function, const char *site,
                                           const ouro_call *call) {
  char record[OURO_RECORD_BYTES - 1], *at = record;
  const char *file = ouro_field(site, 2), *line = ouro_field(site, 3), *name = ouro_field(site, 4);
  at = ouro_name(ouro_copy(OURO_COPY(at, "{\"p\":\"fn\",\"f\":\""), site, 8), function);
  at = ouro_copy(OURO_COPY(at, "\",\"file\":\""), file, ouro_length(file));
  at = ouro_copy(OURO_COPY(at, "\",\"line\":"), line, ouro_length(line));
  at = OURO_COPY(at, ",\"params\":[");
  if (*name) {
    for (*at++ = '"'; *name; name++)
      at = *name == ',' ? OURO_COPY(at, "\",\"") : ouro_copy(at, name, 1);
    *at++ = '"';
  }
  at = OURO_COPY(at, "]");
#ifdef OURO_PROBES
  if (call->receiver) at = OURO_COPY(at, ",\"self\":\"this\"");
#endif
  ouro_write(record, call->args ? OURO_COPY(at, "}\n") : OURO_COPY(at, ",\"min\":true}\n"));
  OURO_STORE(function->announced, 1);
}

static OURO_APART void ouro_write_gap(const char *site) {
  char record[OURO_RECORD_BYTES - 1], *at = record;
  const char *name = ouro_field(site, 1), *file = ouro_field(site, 2), *line = ouro_field(site, 3);
  const char **said = &ouro_process.gaps[(ouro_address)site % 251];
  if (__atomic_exchange_n(said, site, __ATOMIC_RELAXED) == site) return;
  at = ouro_copy(OURO_COPY(at, "{\"p\":\"gap\",\"fn\":\""), name, ouro_length(name));
  at = ouro_copy(OURO_COPY(at, "\",\"file\":\""), file, ouro_length(file));
  at = ouro_copy(OURO_COPY(at, "\",\"line\":"), line, ouro_length(line));
  ouro_write(record, OURO_COPY(at, ",\"why\":\"the process had no memory for the recorder\"}\n"));
}

static OURO_APART void ouro_write_count(const ouro_function *function, ouro_u64 count, int end) {
  char record[OURO_RECORD_BYTES - 1], *at = record;
  at = ouro_copy(OURO_COPY(at, "{\"p\":\"count\",\"pr\":\""), &ouro_process.tag, 8);
  at = ouro_copy(OURO_COPY(ouro_name(at, function), "\",\"f\":\""), &function->ref, 8);
  at = ouro_number(OURO_COPY(at, "\",\"n\":"), count);
  ouro_write(record, end ? OURO_COPY(at, ",\"end\":true}\n") : OURO_COPY(at, "}\n"));
}

/* Whether a call is among the first `limit` that `used` counts. Once they are over, it only reads.
 */
static int ouro_take_turn(ouro_counter *used, ouro_u64 limit) {
  return !limit || (OURO_LOAD(*used) < limit && OURO_ADD(*used, 1) <= limit);
}

/* Writes `a`, `k` and `al`. */
static char *ouro_put_arguments(ouro_text *text, const ouro_call *call) {
  const ouro_value *value;
  ouro_u64 bit = 1;
  unsigned short lengths[64];
  unsigned count = 0, next;
  char *at;
  for (value = call->args; value && value->show && !text->full; value++) {
    if (count) text->at = OURO_COPY(text->at, ", ");
    ouro_begin_value(text, at = text->at);
    text->end = count == 63 ? at : text->end - 5;
    if (call->function->secrets & bit) OURO_PUT(text, OURO_MASKED_MARKER);
    else value->show(text, value);
    for (lengths[count] = 0; at < text->at; at += 1 + (*at == '\\'))
      if ((*at & 0xc0) != 0x80) lengths[count]++;
    count++;
    bit <<= 1;
  }
  at = OURO_COPY(text->at, "\",\"k\":\"\"");
  if (count < 2) return at;
  for (next = 0; next < count; next++)
    at = ouro_number(next ? OURO_COPY(at, ",") : OURO_COPY(at, ",\"al\":["), lengths[next]);
  return OURO_COPY(at, "]");
}

#ifdef OURO_PROBES
static char *ouro_add_entry_state(ouro_text *text, char *at, char *end, ouro_call *call, int late);
static char *ouro_add_exit_state(ouro_text *text, char *at, char *end, ouro_call *call);
#else
#define ouro_add_entry_state(text, at, end, call, late) (at)
#define ouro_add_exit_state(text, at, end, call) (at)
#endif

static OURO_APART void ouro_write_entry(ouro_call *call, int late) {
  char record[OURO_RECORD_BYTES - 1], *at = record;
  ouro_u64 time = ouro_now(0) - (late ? ouro_now(OURO_STEADY) - call->start : 0);
  ouro_text text;
  call->state = OURO_WRITTEN;
  at = ouro_timestamp(OURO_COPY(at, "{\"p\":\"in\",\"t\":\""), time);
  at = ouro_id(OURO_COPY(at, "\",\"id\":\""), call->tag, call->serial);
  if (call->parent.serial)
    at = ouro_id(OURO_COPY(at, "\",\"pa\":\""), call->parent.tag, call->parent.serial);
  at = ouro_number(OURO_COPY(at, "\",\"th\":\""), ouro_process.pid);
  at = ouro_name(ouro_number(OURO_COPY(at, "."), ouro_thread.number), call->function);
  at = ouro_copy(OURO_COPY(at, "\",\"f\":\""), &call->function->ref, 8);
  ouro_begin_text(&text, OURO_COPY(at, "\",\"a\":\""), record + sizeof record - 128);
  text.wary = late;
  OURO_HUSH();
  at = ouro_put_arguments(&text, call);
  at = ouro_add_entry_state(&text, at, record + sizeof record - 16, call, late);
  ouro_write(record, late ? OURO_COPY(at, ",\"late\":true}\n") : OURO_COPY(at, "}\n"));
  OURO_UNHUSH();
}

static OURO_APART void ouro_write_exit(ouro_call *call, ouro_u64 duration) {
  char record[OURO_RECORD_BYTES - 1], *at = record;
  ouro_text text;
  at = ouro_id(OURO_COPY(at, "{\"p\":\"out\",\"id\":\""), call->tag, call->serial);
  at = ouro_copy(ouro_name(at, call->function), call->raised ? "\",\"x\":\"" : "\",\"r\":\"", 7);
  ouro_begin_text(&text, at, record + sizeof record - 96);
  OURO_HUSH();
  if (call->args || call->raised) call->result.show(&text, &call->result);
  at = ouro_number(OURO_COPY(text.at, "\",\"d\":"), duration / 1000000000);
  at = ouro_digits(OURO_COPY(at, "."), duration % 1000000000, 9);
  at = ouro_add_exit_state(&text, at, record + sizeof record - 4, call);
  ouro_write(record, OURO_COPY(at, "}\n"));
  OURO_UNHUSH();
}

/* The call at `link`, unless a longjmp has left it and its frame has been put to another use. */
static OURO_APART ouro_call *ouro_call_at(const ouro_link *link, ouro_text *text) {
  ouro_u64 serial = 0;
  if (link->serial && ouro_readable(text, (ouro_address)link->call, sizeof *link->call, 1))
    ouro_peek(&serial, (ouro_address)&link->call->serial, sizeof serial, 0);
  return serial && serial == link->serial ? link->call : 0;
}

/* Writes the entries of the call at `link` and its callers, where they were only counted. */
static OURO_APART void ouro_reveal(ouro_link *link) {
  ouro_call *outermost = 0;
  ouro_text probe;
  ouro_forget_pages(&probe);
  for (; link->serial && !link->written; link = &outermost->parent) {
    if (!ouro_call_at(link, &probe)) link->serial = 0;
    if (!link->serial || link->call->state == OURO_WRITTEN) break;
    link->call->child = outermost;
    outermost = link->call;
  }
  for (; outermost; outermost = outermost->child)
    if (outermost->state == OURO_COUNTED) ouro_write_entry(outermost, 1);
}
