/* The receiver, and what a call changed. Numbers and pointers are copied at entry, and become text
 * only if they differ at exit. */

enum { OURO_ROOTS = 8, OURO_COPIES = 700, OURO_COPIES_A_ROOT = 250, OURO_COPIED_BYTES = 64 << 10 };

/* A field as it was. Its own fields, or a pointer's target, are the `count` from `first` on. */
typedef struct ouro_copied {
  const char *name, *text;
  const struct ouro_copied *owner;
  ouro_value value;
  unsigned size, first, count;
  int pointers; /* those that lie between it and the argument's own target */
} ouro_copied;

typedef struct ouro_signal_action { void (*handler)(int); ouro_u64 rest[20]; } ouro_signal_action;

typedef struct ouro_notes {
  unsigned block, root_count, copy_count, limit;
  struct {
    long index;
    ouro_value value;
    ouro_copied *before;
    ouro_u64 identity;
  } roots[OURO_ROOTS];
  ouro_u64 result_identity;
  char *free_text, *watched_end;
  void (*jump)(void **), **jump_to;
  ouro_signal_action handlers[3];
  int fault, error;
  char result[OURO_LARGEST_VALUE_CHARACTERS + 200], watched[2400], fields[2400];
  ouro_copied copies[2 * OURO_COPIES];
  char texts[OURO_COPIED_BYTES];
} ouro_notes;

typedef struct ouro_copier {
  ouro_visitor visitor;
  ouro_notes *notes;
  ouro_copied *owner;
} ouro_copier;

static void ouro_copy_field(ouro_visitor *visitor, const char *name, const ouro_value *field) {
  ouro_copier *copier = (ouro_copier *)(void *)visitor;
  ouro_copied *copy = &copier->notes->copies[copier->notes->copy_count];
  if (copier->notes->copy_count >= copier->notes->limit ||
      (copier->owner && copier->owner->count == OURO_COMPARED_FIELDS))
    return;
  copier->notes->copy_count++;
  copy->name = name;
  copy->text = 0;
  copy->value = *field;
  copy->count = 0;
  copy->pointers =
      (copy->owner = copier->owner) != 0 ? (copier->owner->count++, copier->owner->pointers) : 0;
}

/* Copies a value breadth first, through its own pointers and no further. */
static OURO_APART ouro_copied *ouro_copy_value(ouro_text *text, ouro_notes *notes,
                                               const ouro_value *value) {
  ouro_copier copier = {{ouro_copy_field}, 0, 0};
  ouro_copied *root = &notes->copies[notes->copy_count], *copy;
  ouro_type type;
  copier.notes = notes;
  text->wary = 1;
  notes->limit = notes->copy_count + OURO_COPIES_A_ROOT;
  ouro_copy_field(&copier.visitor, 0, value);
  for (copy = root; copy < &notes->copies[notes->copy_count]; copy++) {
    ouro_describe(&type, &copy->value);
    if (type.kind == OURO_OPAQUE || !ouro_load(text, &copy->value, &type)) {
      copy->value.show = 0;
      continue;
    }
    if (copy->name && type.kind == OURO_ARRAY && ouro_is_storage(&type)) copy->value.show = 0;
    if (copy->name && ouro_is_storage(&type)) {
      copy->value.shape |= OURO_OUTPUT;
      continue;
    }
    (copier.owner = copy)->first = notes->copy_count;
    if (type.kind == OURO_RECORD) {
      ouro_each_member(&type, (ouro_address)copy->value.bits, &copier.visitor);
    } else if (type.kind == OURO_POINTER) {
      type.item.bits = copy->value.bits;
      /* A pointer back to the object itself leads to nothing new. */
      if (copy > root + 1 && !root[1].name && copy->value.bits == root->value.bits) continue;
      if (copy->value.bits && !copy->pointers && !type.is_constant)
        ouro_copy_field(&copier.visitor, 0, &type.item);
      if (copy->count) notes->copies[copy->first].pointers = copy != root;
    } else if (type.kind >= OURO_STRING && !copy->pointers &&
               notes->free_text + OURO_VALUE_BYTES < notes->texts + OURO_COPIED_BYTES) {
      copy->text = notes->free_text;
      notes->free_text = ouro_quoted(text, notes->free_text, notes->free_text + OURO_VALUE_BYTES,
                                     &copy->value, 1);
      copy->size = (unsigned)(notes->free_text - copy->text);
    } else if (type.kind >= OURO_STRING) {
      copy->value.show = 0;
    }
  }
  return root;
}

typedef struct ouro_changes {
  ouro_text *text;
  ouro_notes *notes;
  const char *root;
  ouro_size root_size;
  char *at;
  int count;
} ouro_changes;

static char *ouro_add_path(char *at, const char *end, const ouro_copied *copy, int *is_secret) {
  if (copy->owner) at = ouro_add_path(at, end, copy->owner, is_secret);
  if (copy->name) *is_secret |= ouro_is_secret_name(copy->name);
  if (!copy->name || at + ouro_length(copy->name) >= end) return at;
  return ouro_copy(OURO_COPY(at, "."), copy->name, ouro_length(copy->name));
}

/* What a pointer led to before is not known any more, so it is not followed. */
static char *ouro_add_copied(ouro_text *text, char *at, const ouro_copied *copy, int is_secret,
                             int depth) {
  ouro_type type;
  if (copy->text && !is_secret) return ouro_copy(at, copy->text, copy->size);
  ouro_describe(&type, &copy->value);
  if (!is_secret && !depth && type.kind == OURO_POINTER && copy->value.bits) {
    ouro_begin_value(text, OURO_COPY(at, "\""));
    text->end = at + OURO_VALUE_BYTES - 5;
    ouro_put_type(text, &type);
    return OURO_COPY(text->at, "\"");
  }
  return ouro_quoted(text, at, at + OURO_VALUE_BYTES, is_secret ? 0 : &copy->value, depth);
}

static OURO_APART void ouro_add_change(ouro_changes *changes, const ouro_copied *before,
                                       const ouro_copied *after) {
  char path[300], pair[2 * OURO_VALUE_BYTES + 8],
      *start = ouro_copy(path, changes->root, changes->root_size), *end, *at;
  int is_secret = 0;
  end = ouro_add_path(start, path + sizeof path, before, &is_secret);
  if (end == start || changes->count >= OURO_ITEMS_PER_LEVEL) return;
  at = ouro_add_copied(changes->text, OURO_COPY(pair, "["), before, is_secret, 0);
  at = OURO_COPY(ouro_add_copied(changes->text, OURO_COPY(at, ","), after, is_secret, 1), "]");
  if (changes->at + (end - path) + (at - pair) + 16 >
      changes->notes->fields + sizeof changes->notes->fields)
    return;
  changes->at =
      ouro_key(changes->at, changes->notes->fields, ",\"cf\":{", path, (ouro_size)(end - path));
  changes->at = ouro_copy(changes->at, pair, (ouro_size)(at - pair));
  changes->count++;
}

/* Whether two copies differ. The fields that do are added to `changes`, those behind a pointer
 * last. */
static int ouro_differ(ouro_changes *changes, const ouro_copied *before, const ouro_copied *after,
                       int pointers) {
  const ouro_copied *copies = changes->notes->copies;
  unsigned at;
  int differs = 0;
  if (!before->value.show || !after->value.show || before->pointers > pointers) return 0;
  if (before->text && after->text
          ? before->size != after->size || __builtin_memcmp(before->text, after->text, after->size)
          : before->value.bits != after->value.bits) {
    if (before->pointers == pointers) ouro_add_change(changes, before, after);
    return 1;
  }
  for (at = 0; at < before->count && at < after->count; at++)
    differs |=
        ouro_differ(changes, &copies[before->first + at], &copies[after->first + at], pointers);
  return differs;
}

static void ouro_add_root(ouro_text *text, ouro_call *call, long index, const ouro_value *given,
                          ouro_u64 identity) {
  ouro_notes *notes = call->notes;
  ouro_value value = *given;
  ouro_type type;
  ouro_describe(&type, &value);
  if (notes->root_count == OURO_ROOTS || notes->copy_count + OURO_COPIES_A_ROOT > OURO_COPIES ||
      !type.kind || value.shape & OURO_FREED)
    return;
  if (!(value.shape & OURO_CHANGEABLE)) {
    if ((type.kind != OURO_POINTER && type.kind != OURO_BUFFER) || type.is_constant ||
        !ouro_load(text, &value, &type) || !value.bits)
      return;
  }
  value.shape &= ~(ouro_u64)OURO_OUTPUT;
  notes->roots[notes->root_count].index = index;
  notes->roots[notes->root_count].value = value;
  notes->roots[notes->root_count].identity = identity;
  notes->roots[notes->root_count++].before =
      index < 0 && call->function->traits & OURO_BUILDS ? 0 : ouro_copy_value(text, notes, &value);
}

static char *ouro_add_watched(char *at, const char *end, ouro_notes *notes) {
  ouro_size size = notes ? (ouro_size)(notes->watched_end - notes->watched) : 0;
  if (!size) return at;
  notes->watched_end = notes->watched;
  return at + size + 1 > end ? at : OURO_COPY(ouro_copy(at, notes->watched, size), "}");
}

static char *ouro_add_entry_state(ouro_text *text, char *at, char *end, ouro_call *call, int late) {
  unsigned traits = call->function->traits;
  const ouro_call *caller = ouro_call_at(&call->parent, text);
  const char *name;
  char *start;
  ouro_size size;
  long index;
  if (call->receiver && !(traits & OURO_BUILDS) && at + 400 < end) {
    start = ouro_quoted(text, OURO_COPY(at, ",\"s\":"), end - 300, call->receiver, OURO_DEPTH);
    if (!text->full) at = start;
  }
  for (start = at, index = call->receiver ? -1 : 0; traits & OURO_HAS_STATE && index < 63;
       index++) {
    const ouro_value *value = index < 0 ? call->receiver : &call->args[index];
    ouro_u64 identity;
    if (!value->show || !(name = ouro_parameter(call, index, &size))) break;
    if (value->show != ouro_show_object || (index >= 0 && call->function->secrets >> index & 1))
      continue;
    identity = ouro_identity_of(text, value);
    if (identity && at + size + 160 < end)
      at = ouro_number(ouro_key(at, start, ",\"o\":{", name, size), identity);
    if (call->notes && !late) ouro_add_root(text, call, index, value, identity);
  }
  at = ouro_add_test(at == start ? at : OURO_COPY(at, "}"));
  if (caller && caller->ouro_line) at = ouro_number(OURO_COPY(at, ",\"cl\":"), caller->ouro_line);
  if (caller && caller->ouro_stepper && caller->ouro_stepper->number && at + 32 < end)
    at = ouro_number(OURO_COPY(at, ",\"cs\":"), caller->ouro_stepper->number);
  return ouro_add_watched(at, end, call->notes);
}

static char *ouro_add_exit_state(ouro_text *text, char *at, char *end, ouro_call *call) {
  ouro_notes *notes = call->notes;
  ouro_changes changes = {0, 0, 0, 0, 0, 0};
  unsigned root, copied;
  char *start, *next;
  if (call->ouro_line) at = ouro_number(OURO_COPY(at, ",\"xl\":"), call->ouro_line);
  if (!notes) return at;
  text->wary = 1;
  if (notes->result_identity && !call->raised)
    at = ouro_number(OURO_COPY(at, ",\"ro\":"), notes->result_identity);
  changes.text = text;
  changes.notes = notes;
  changes.at = notes->fields;
  copied = notes->copy_count;
  for (start = at, root = 0; root < notes->root_count; root++, notes->copy_count = copied) {
    const ouro_value *value = &notes->roots[root].value;
    const ouro_copied *before = notes->roots[root].before, *after;
    long index = notes->roots[root].index;
    char *fields = changes.at, *limit;
    changes.root = ouro_parameter(call, index, &changes.root_size);
    if (!before && call->raised) continue;
    if (before) {
      /* An object that was destroyed meanwhile has lost its number. */
      if (notes->roots[root].identity && !ouro_still_has(text, value, notes->roots[root].identity))
        continue;
      after = ouro_copy_value(text, notes, value);
      if (!(ouro_differ(&changes, before, after, 0), ouro_differ(&changes, before, after, 1)))
        continue;
      if (index >= 0 && call->args[index].shape & OURO_OUTPUT) changes.at = fields;
    }
    limit = end - (changes.at - notes->fields) - (notes->watched_end - notes->watched) - 4;
    if (at + changes.root_size + 32 > limit) continue;
    next = ouro_quoted(text, ouro_key(at, start, ",\"ch\":{", changes.root, changes.root_size),
                       limit, value, OURO_DEPTH);
    if (!text->full) at = next;
  }
  if (at != start) at = OURO_COPY(at, "}");
  if (changes.at != notes->fields && at + (changes.at - notes->fields) < end)
    at = OURO_COPY(ouro_copy(at, notes->fields, (ouro_size)(changes.at - notes->fields)), "}");
  return ouro_add_watched(at, end, notes);
}

/* An object is shown now, while it lives, and written when the call's locals are gone. */
void ouro_keep_object(ouro_call *call, const ouro_value *result) {
  ouro_notes *notes = call->notes;
  ouro_text text;
  int error;
  if (call->state == OURO_UNRECORDED) return;
  if (call->function->traits & OURO_ALLOCATES && result->show == ouro_show_object)
    ouro_forget_object(result);
  if (result->show != ouro_show_object || result->shape & OURO_HELD) call->result = *result;
  if (result->show != ouro_show_object || !notes) return;
  error = *ouro_errno();
  OURO_HUSH();
  ouro_begin_text(&text, notes->result, notes->result + sizeof notes->result);
  ouro_show_object(&text, result);
  ouro_keep(call, ouro_show_ready, (ouro_u64)(text.at - notes->result), notes->result);
  if (call->function->traits & OURO_HAS_STATE)
    notes->result_identity = ouro_identity_of(&text, result);
  OURO_UNHUSH();
  *ouro_errno() = error;
}

void ouro_keep_spelled(ouro_call *call, ouro_address at, const char *type, ouro_u64 shape,
                       const ouro_unit *unit) {
  ouro_value result = OURO_VALUE(ouro_show_object, 0, 0);
  if (call->state != OURO_WRITTEN &&
      (call->state != OURO_COUNTED || !(call->function->traits & OURO_ALLOCATES)))
    return;
  result.bits = at;
  result.type = type;
  result.shape = shape;
  result.unit = unit;
  ouro_keep_object(call, &result);
}

/* Until a call is known to be recorded, its probes write where nobody reads. */
static void ouro_disarm_probes(ouro_call *call, const char *site) {
  call->site = site;
  call->notes = 0;
  call->ouro_stepper = 0;
  call->ouro_line = 0;
  call->ouro_flags = ouro_run.idle_flags;
  call->receiver = call->args && call->args->shape & OURO_RECEIVER ? call->args++ : 0;
}

static void ouro_arm_probes(ouro_call *call) {
  ouro_function *function = call->function;
  if (function->flags) call->ouro_flags = function->flags;
  OURO_ADD(function->ran, 1);
  if (function->traits & OURO_IS_TEST) ouro_thread.test_depth = call->parent.depth;
  if (function->traits & OURO_BUILDS && call->receiver) ouro_forget_object(call->receiver);
}

/* Readies a call that is written. Tells whether its entry can be, or must wait for its watches. */
static OURO_APART int ouro_begin_notes(ouro_call *call) {
  ouro_notes *notes = call->args ? (ouro_notes *)ouro_borrow() : 0;
  if (!(call->notes = notes)) return 1;
  notes->root_count = notes->copy_count = 0;
  notes->result_identity = 0;
  notes->free_text = notes->texts;
  notes->watched_end = notes->watched;
  if (call->function->traits & OURO_HAS_STEPS && !ouro_is_sidelined()) ouro_begin_steps(call);
  if (!(call->function->traits & OURO_HAS_WATCH)) return 1;
  call->state = OURO_WRITTEN;
  return 0;
}

static void ouro_end_notes(ouro_call *call) {
  const ouro_value *arg = call->receiver ? call->receiver : call->args;
  for (; call->function->traits & OURO_FREES && arg->show; arg++)
    if (arg->shape & OURO_FREED) ouro_forget_object(arg);
  if (call->notes) ouro_give_back(call->notes);
  if (call->ouro_stepper) ouro_give_back(call->ouro_stepper);
}
