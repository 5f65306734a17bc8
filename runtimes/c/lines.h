/* The steps of a call, with its loops folded. */

enum { OURO_LOCALS = 48, OURO_MOVES = 1024, OURO_STEP_BYTES = 3072 };

typedef struct ouro_shown { unsigned size; char bytes[OURO_VALUE_BYTES]; } ouro_shown;

typedef struct ouro_variable_state {
  const char *name;
  ouro_size name_size;
  ouro_shown now, dropped; /* `dropped` came with a step that was never written */
} ouro_variable_state;

/* `values` holds, for each bit of `changed`, a size in two bytes and the text. */
typedef struct ouro_held_step {
  ouro_u64 number, changed;
  unsigned line;
  int condition;
  char values[OURO_STEP_BYTES];
} ouro_held_step;

typedef struct ouro_steps {
  unsigned block, line, local_count, first_held, held_count;
  int condition; /* 0 for none, 1 for false, 2 for true */
  ouro_u64 number, changed, dropped;
  struct { unsigned move, times; } moves[OURO_MOVES];
  ouro_variable_state locals[OURO_LOCALS];
  ouro_held_step held[OURO_HELD_STEPS];
  ouro_u64 hits[1]; /* one a line, to the block's end */
} ouro_steps;

enum { OURO_MOST_STEPPED_LINES = (OURO_BLOCK_BYTES - sizeof(ouro_steps)) / sizeof(ouro_u64) };

static OURO_APART void ouro_note_local(ouro_steps *steps, const char *name, ouro_size size,
                                       const ouro_value *value) {
  ouro_variable_state *local = steps->locals;
  ouro_shown shown;
  ouro_text text;
  for (; local < steps->locals + steps->local_count; local++)
    if (local->name_size == size && !__builtin_memcmp(local->name, name, size)) break;
  if (local == steps->locals + OURO_LOCALS || size > 100) return;
  if (local == steps->locals + steps->local_count) {
    steps->local_count++;
    local->name = name;
    local->name_size = size;
    local->now.size = 0;
  }
  OURO_HUSH();
  ouro_begin_text(&text, shown.bytes, shown.bytes);
  shown.size = (unsigned)(ouro_quoted(&text, shown.bytes, shown.bytes + sizeof shown.bytes, value,
                                      OURO_DEPTH) -
                          shown.bytes);
  if (shown.size != local->now.size ||
      __builtin_memcmp(shown.bytes, local->now.bytes, shown.size)) {
    ouro_copy(local->now.bytes, shown.bytes, local->now.size = shown.size);
    steps->changed |= (ouro_u64)1 << (local - steps->locals);
  }
  OURO_UNHUSH();
}

void ouro_local(ouro_call *call, const char *name, const ouro_value *value) {
  int error = *ouro_errno();
  if (call->ouro_stepper)
    ouro_note_local(call->ouro_stepper, name, ouro_length(name),
                    ouro_is_secret_name(name) ? 0 : value);
  *ouro_errno() = error;
}

static OURO_APART void ouro_begin_steps(ouro_call *call) {
  ouro_steps *steps =
      call->function->span <= OURO_MOST_STEPPED_LINES ? (ouro_steps *)ouro_borrow() : 0;
  const ouro_value *arg;
  const char *name;
  ouro_size size;
  if (!(call->ouro_stepper = steps)) return;
  __builtin_memset(&steps->line, 0, (ouro_size)((char *)steps->locals - (char *)&steps->line));
  __builtin_memset(steps->hits, 0, call->function->span * sizeof *steps->hits);
  /* An argument is news only once it has changed. */
  for (arg = call->args;
       arg && arg->show && (name = ouro_parameter(call, arg - call->args, &size)) != 0; arg++)
    ouro_note_local(steps, name, size, ouro_is_secret(name, size) ? 0 : arg);
  steps->changed = 0;
}

static OURO_APART char *ouro_begin_line(char *at, const ouro_call *call, ouro_u64 number) {
  at = ouro_id(OURO_COPY(at, "{\"p\":\"line\",\"id\":\""), call->tag, call->serial);
  return ouro_number(OURO_COPY(at, "\",\"n\":"), number);
}

/* Takes the oldest held step. Its values go to `dropped`, from where the next record takes them. */
static OURO_APART const ouro_held_step *ouro_take_held(ouro_steps *steps) {
  const ouro_held_step *step = &steps->held[steps->first_held++ % OURO_HELD_STEPS];
  const char *at = step->values;
  ouro_u64 left;
  for (left = step->changed; left; left &= left - 1) {
    ouro_shown *dropped = &steps->locals[__builtin_ctzll(left)].dropped;
    dropped->size = (unsigned char)at[0] * 256u + (unsigned char)at[1];
    ouro_copy(dropped->bytes, at + 2, dropped->size);
    at += 2 + dropped->size;
  }
  steps->dropped |= step->changed;
  steps->held_count--;
  return step;
}

/* Adds a step's line and condition, and those of the locals in `dropped` that fit. */
static OURO_APART char *ouro_add_step(char *at, const char *end, ouro_steps *steps,
                                      const ouro_held_step *step) {
  const char *start;
  ouro_u64 left;
  if (step->line) at = ouro_number(OURO_COPY(at, ",\"l\":"), step->line);
  if (step->condition)
    at = step->condition == 2 ? OURO_COPY(at, ",\"c\":true") : OURO_COPY(at, ",\"c\":false");
  for (start = at, left = steps->dropped; left; left &= left - 1) {
    const ouro_variable_state *local = &steps->locals[__builtin_ctzll(left)];
    if (at + local->name_size + local->dropped.size + 16 > end) continue;
    at = ouro_key(at, start, ",\"v\":{", local->name, local->name_size);
    at = ouro_copy(at, local->dropped.bytes, local->dropped.size);
    steps->dropped &= ~(left & (0 - left));
  }
  return at == start ? at : OURO_COPY(at, "}");
}

static OURO_APART void ouro_hold_step(ouro_steps *steps, unsigned line) {
  ouro_held_step *step;
  ouro_u64 left;
  char *at;
  if (steps->held_count == OURO_HELD_STEPS) ouro_take_held(steps);
  step = &steps->held[(steps->first_held + steps->held_count++) % OURO_HELD_STEPS];
  step->number = ++steps->number;
  step->line = steps->line = line;
  step->condition = steps->condition;
  step->changed = 0;
  for (at = step->values, left = steps->changed; left; left &= left - 1) {
    const ouro_shown *now = &steps->locals[__builtin_ctzll(left)].now;
    if (at + 2 + now->size > step->values + OURO_STEP_BYTES) break;
    *at++ = (char)(now->size >> 8);
    *at++ = (char)now->size;
    at = ouro_copy(at, now->bytes, now->size);
    step->changed |= left & (0 - left);
  }
  steps->changed &= ~step->changed;
  steps->condition = 0;
}

/* A forked child writes nothing of its parent's call. */
static OURO_APART void ouro_write_held(const ouro_call *call) {
  char record[OURO_RECORD_BYTES - 1], *at;
  while (call->ouro_stepper->held_count) {
    const ouro_held_step *step = ouro_take_held(call->ouro_stepper);
    at = ouro_add_step(ouro_begin_line(record, call, step->number), record + sizeof record - 4,
                       call->ouro_stepper, step);
    if (call->tag == ouro_process.tag && !OURO_LOAD(ouro_process.stopped))
      ouro_write(record, OURO_COPY(at, "}\n"));
  }
}

/* Counts a move, and tells whether it is still new. */
static int ouro_is_new_move(ouro_steps *steps, unsigned move) {
  unsigned slot = move * 2654435761u >> 16, tries;
  for (tries = 0; tries < OURO_MOVES; tries++, slot++) {
    if (!steps->moves[slot %= OURO_MOVES].times) steps->moves[slot].move = move;
    if (steps->moves[slot].move == move)
      return steps->moves[slot].times < OURO_STEP_REPEATS && ++steps->moves[slot].times;
  }
  return 0;
}

void ouro_step(ouro_call *call, unsigned line, unsigned flag) {
  ouro_steps *steps = call->ouro_stepper;
  int error, is_new;
  call->ouro_line = line;
  __atomic_store_n(call->ouro_flags + flag, 1, __ATOMIC_RELAXED);
  if (!steps) return;
  error = *ouro_errno();
  steps->hits[flag / 3]++;
  is_new = ouro_is_new_move(steps, steps->line << 17 ^ (unsigned)steps->condition << 15 ^ flag / 3);
  if (is_new) ouro_write_held(call);
  ouro_hold_step(steps, line);
  if (is_new) ouro_write_held(call);
  *ouro_errno() = error;
}

void ouro_branch(ouro_call *call, int taken, unsigned flag) {
  __atomic_store_n(call->ouro_flags + flag, 1, __ATOMIC_RELAXED);
  if (call->ouro_stepper) call->ouro_stepper->condition = 1 + taken;
}

static OURO_APART void ouro_end_steps(const ouro_call *call) {
  char record[OURO_RECORD_BYTES - 1], *at, *start, digits[12];
  ouro_steps *steps = call->ouro_stepper;
  unsigned line;
  if (OURO_LOAD(ouro_process.stopped)) return;
  ouro_write_held(call);
  ouro_hold_step(steps, 0);
  at = ouro_begin_line(record, call, steps->number);
  start = at = ouro_add_step(at, record + sizeof record - 64, steps, ouro_take_held(steps));
  for (line = 0; line < call->function->span; line++) {
    if (!steps->hits[line]) continue;
    if (at > record + sizeof record - 48) {
      ouro_write(record, at == start ? OURO_COPY(at, "}\n") : OURO_COPY(at, "}}\n"));
      start = at = ouro_begin_line(record, call, steps->number);
    }
    at = ouro_key(at, start, ",\"hits\":{", digits,
                  (ouro_size)(ouro_number(digits, call->function->line + line) - digits));
    at = ouro_number(at, steps->hits[line]);
  }
  ouro_write(record, at == start ? OURO_COPY(at, ",\"hits\":{}}\n") : OURO_COPY(at, "}}\n"));
}
