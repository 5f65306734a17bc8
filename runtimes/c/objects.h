/* Shows structs, classes, enums and what pointers lead to. Any of it may be unset or dead. */

/* Whether each name is a secret's, by its address. */
OURO_SHARED ouro_counter ouro_secret_names[1024];
/* A hash of what each field held when it was last seen, or 1 once that has differed. */
OURO_SHARED unsigned ouro_field_history[16384];

static OURO_APART int ouro_is_secret_name(const char *name) {
  ouro_counter *slot = &ouro_secret_names[(ouro_address)name % 1021];
  ouro_u64 known = OURO_LOAD(*slot);
  if (known >> 1 != (ouro_address)name)
    OURO_STORE(*slot, known = (ouro_u64)(ouro_address)name << 1 |
                              (ouro_u64)ouro_is_secret(name, ouro_length(name)));
  return (int)(known & 1);
}

static OURO_APART unsigned ouro_hash(unsigned hash, const char *bytes, ouro_size size) {
  while (size--) hash = (hash ^ (unsigned char)*bytes++) * 16777619;
  return hash;
}

/* Makes a number or pointer OURO_HELD. Tells whether the value can be read. */
static OURO_APART int ouro_load(ouro_text *text, ouro_value *value, const ouro_type *type) {
  ouro_address at = (ouro_address)value->bits;
  ouro_size size = type->size;
  if (value->shape & OURO_HELD || type->kind == OURO_OPAQUE) return 1;
  if ((type->align && at % type->align) || !ouro_readable(text, at, size, 1)) return 0;
  if (type->kind > OURO_POINTER) return 1;
  value->bits = 0;
  value->shape |= OURO_HELD;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  ouro_peek((char *)&value->bits + 8 - size, at, size, 0);
#else
  ouro_peek(&value->bits, at, size, 0);
#endif
  if (type->kind == OURO_SIGNED && size < 8 && value->bits >> (8 * size - 1))
    value->bits |= ~(ouro_u64)0 << 8 * size;
  return 1;
}

static OURO_APART void ouro_put_type(ouro_text *text, ouro_type *type) {
  ouro_find_name(type);
  OURO_PUT(text, "<");
  ouro_put_bytes(text, type->name, type->name_size, 0);
  OURO_PUT(text, ">");
}

/* `shop::Box<int>` goes by `Box`. */
static void ouro_put_short_name(ouro_text *text, ouro_type *type) {
  const char *at, *start, *end = 0;
  int depth = 0;
  ouro_find_name(type);
  for (at = start = type->name; at < type->name + type->name_size; at++) {
    if (*at == '<' && !depth++) end = at;
    if (*at == '>') depth--;
    if (*at == ':' && !depth) start = at + 1, end = 0;
  }
  ouro_put_bytes(text, start, (ouro_size)((end ? end : at) - start), 0);
}

typedef struct ouro_enumerator_search {
  ouro_visitor visitor;
  ouro_u64 bits;
  const char *name;
} ouro_enumerator_search;

static void ouro_try_enumerator(ouro_visitor *visitor, const char *name, const ouro_value *value) {
  ouro_enumerator_search *search = (ouro_enumerator_search *)(void *)visitor;
  if (!search->name && value->bits == search->bits) search->name = name;
}

/* A float is widened by hand, since the processor would set its flags for one that is unset. */
static ouro_u64 ouro_widened(ouro_u64 bits) {
  ouro_u64 power = bits >> 23 & 255, fraction = bits & 0x7fffff;
  if (!power && fraction)
    for (power = 1; !(fraction >> 23); power--) fraction <<= 1;
  else if (!power) return bits >> 31 << 63;
  return bits >> 31 << 63 | (power == 255 ? 2047 : power + 896) << 52 | (fraction & 0x7fffff) << 29;
}

static void ouro_put_number(ouro_text *text, ouro_value *value, const ouro_type *type) {
  ouro_enumerator_search search = {{ouro_try_enumerator}, 0, 0};
  search.bits = value->bits;
  ouro_each_member(type, 0, &search.visitor);
  if (search.name) ouro_put_bytes(text, search.name, ouro_length(search.name), 0);
  else if (type->kind == OURO_REAL && type->size == 4)
    ouro_put_real(text, ouro_widened(value->bits), 24);
  else if (type->kind == OURO_REAL) ouro_show_double(text, value);
  else if (type->kind == OURO_CHAR) ouro_show_char(text, value);
  else if (type->kind == OURO_BOOL) ouro_show_bool(text, value);
  else if (type->kind == OURO_SIGNED) ouro_show_signed(text, value);
  else ouro_show_unsigned(text, value);
}

/* One pass over a record's fields: all of them, or those that have or have not differed. */
enum { OURO_ALL_FIELDS, OURO_DIFFERING_FIELDS, OURO_STEADY_FIELDS };
typedef struct ouro_record_pass {
  ouro_visitor visitor;
  ouro_text *text;
  ouro_list list;
  int which, is_over;
  unsigned record;
} ouro_record_pass;

/* It goes by a field's first characters, since its bytes hold addresses, which differ between runs. */
static int ouro_has_differed(ouro_record_pass *pass, const char *name, const ouro_value *field,
                             const ouro_type *type) {
  ouro_text *text = pass->text;
  unsigned *history = &ouro_field_history[ouro_hash(pass->record, name, ouro_length(name)) % 16381];
  char bytes[48];
  if (pass->which == OURO_DIFFERING_FIELDS && OURO_LOAD(*history) != 1) {
    ouro_text aside = *text;
    unsigned now;
    ouro_begin_value(&aside, bytes);
    aside.end = bytes + sizeof bytes - 3;
    aside.depth = type->kind != OURO_POINTER;
    ouro_show_object(&aside, field);
    ouro_copy((char *)text->pages, aside.pages, sizeof aside.pages);
    now = 2 | ouro_hash(0, bytes, (ouro_size)(aside.at - bytes));
    OURO_STORE(*history, OURO_LOAD(*history) && OURO_LOAD(*history) != now ? 1 : now);
  }
  return OURO_LOAD(*history) == 1;
}

/* Whether a field is the kind that an object keeps items in, of which only the object knows how
 * many are set: an array of pointers, or a plain pointer to numbers or pointers. */
static int ouro_is_storage(const ouro_type *type) {
  ouro_type item;
  if (type->kind != OURO_ARRAY && (type->kind != OURO_POINTER || type->is_owner)) return 0;
  ouro_describe(&item, &type->item);
  return type->kind == OURO_ARRAY ? item.kind >= OURO_STRING && item.kind <= OURO_POINTER
                                  : item.kind && item.kind <= OURO_POINTER;
}

static void ouro_put_field(ouro_visitor *visitor, const char *name, const ouro_value *given) {
  ouro_record_pass *pass = (ouro_record_pass *)(void *)visitor;
  ouro_value copy = *given, *field = &copy;
  ouro_text *text = pass->text;
  ouro_size held = 0, share = (ouro_size)ouro_process.value_limit / 3;
  ouro_type type;
  ouro_list start;
  int depth = text->depth;
  if (pass->is_over && pass->which != OURO_DIFFERING_FIELDS) return;
  ouro_describe(&type, field);
  if (ouro_is_storage(&type)) copy.shape |= OURO_OUTPUT | OURO_ALIASED;
  if (!name) {
    if (type.kind == OURO_RECORD) ouro_each_member(&type, (ouro_address)field->bits, visitor);
    if (type.kind != OURO_LIBRARY) return;
    name = "base";
  }
  if (pass->which &&
      ouro_has_differed(pass, name, field, &type) != (pass->which == OURO_DIFFERING_FIELDS))
    return;
  if (pass->is_over || (pass->is_over = !ouro_next_item(text, &pass->list)) != 0) return;
  if (!*name) {
    ouro_put_ellipsis(text);
    return;
  }
  ouro_put_bytes(text, name, ouro_length(name), 0);
  OURO_PUT(text, "=");
  if (text->cut) return;
  /* Where room is short, no field takes all of it and no pointer to a record is followed. */
  if (pass->which && text->room > share) text->room -= held = text->room - share;
  if (pass->which) text->depth = type.kind != OURO_POINTER;
  ouro_mark(text, &start);
  if (ouro_is_secret_name(name)) OURO_PUT(text, OURO_MASKED_MARKER);
  else ouro_show_object(text, field);
  if (held && text->cut && !text->full) {
    ouro_go_back(text, &start);
    ouro_put_ellipsis(text);
  }
  text->room += held;
  text->depth = depth;
}

static OURO_APART void ouro_put_record(ouro_text *text, ouro_address at, ouro_type *type,
                                       int is_outermost) {
  ouro_record_pass pass;
  ouro_list start;
  ouro_put_short_name(text, type);
  if (text->cut) return;
  ouro_mark(text, &start);
  pass.visitor.visit = ouro_put_field;
  pass.text = text;
  for (pass.which = OURO_ALL_FIELDS;; pass.which = OURO_DIFFERING_FIELDS) {
    ouro_open_list(text, &pass.list, (ouro_size)-1, '(');
    pass.is_over = text->depth-- <= 0;
    if (!pass.is_over) ouro_each_member(type, at, &pass.visitor);
    if (pass.which && pass.which++) ouro_each_member(type, at, &pass.visitor);
    if (!pass.is_over && !text->cut) pass.list.size = pass.list.index;
    else if (!pass.is_over) ouro_next_item(text, &pass.list);
    ouro_close_list(text, &pass.list, ')');
    text->depth++;
    if (pass.which || !is_outermost || !(text->trimmed || pass.is_over)) return;
    ouro_go_back(text, &start);
    pass.record = ouro_hash(0, type->name, type->name_size);
  }
}

static void ouro_put_array(ouro_text *text, ouro_address at, ouro_type *type) {
  ouro_type item;
  ouro_list list;
  ouro_describe(&item, &type->item);
  if (item.kind == OURO_CHAR) {
    if (!ouro_put_if_text(text, at, ouro_peek(0, at, type->size < 16384 ? type->size : 16384, 1)))
      OURO_PUT(text, "<char[]>");
    return;
  }
  for (ouro_open_list(text, &list, type->count, '['); ouro_next_item(text, &list);
       at += type->size / type->count) {
    type->item.bits = at;
    ouro_show_object(text, &type->item);
  }
  ouro_close_list(text, &list, ']');
}

static void ouro_put_target(ouro_text *text, const ouro_value *pointer, ouro_type *type) {
  ouro_type target;
  type->item.bits = pointer->bits;
  ouro_describe(&target, &type->item);
  if (target.kind == OURO_OPAQUE ||
      (text->depth <= 0 && target.kind >= OURO_POINTER && target.kind != OURO_RECORD)) {
    ouro_put_type(text, type);
  } else if (target.kind == OURO_RECORD) {
    ouro_show_object(text, &type->item);
  } else {
    OURO_PUT(text, "&");
    text->depth -= target.kind == OURO_POINTER;
    ouro_show_object(text, &type->item);
    text->depth += target.kind == OURO_POINTER;
  }
}

void ouro_show_object(ouro_text *text, const ouro_value *given) {
  ouro_value value = *given;
  ouro_type type;
  int wary = text->wary, is_pointer;
  if (text->cut) return;
  ouro_describe(&type, &value);
  is_pointer = type.kind >= OURO_STRING && type.kind <= OURO_POINTER;
  text->wary |= is_pointer || value.shape & OURO_DOUBTFUL ||
                (type.kind == OURO_RECORD && value.shape & OURO_ALIASED);
  if (type.kind == OURO_RECORD && text->depth <= 0) ouro_put_record(text, 0, &type, 0);
  else if (!ouro_load(text, &value, &type)) ouro_show_unread(text, 0);
  else if (is_pointer && !value.bits)
    ouro_put(text, type.is_cpp ? "nullptr" : "NULL", type.is_cpp ? 7 : 4);
  else if (type.kind == OURO_LIBRARY && (text->wary || value.shape & OURO_CONTENDED) &&
           ouro_has_threads())
    ouro_show_unread(text, 0);
  else if (type.kind == OURO_LIBRARY) type.put(text, (ouro_address)value.bits);
  else if (type.kind == OURO_OPAQUE ||
           (value.shape & OURO_OUTPUT && (is_pointer || value.shape & OURO_ALIASED)))
    ouro_put_type(text, &type);
  else if (type.kind == OURO_RECORD)
    ouro_put_record(text, (ouro_address)value.bits, &type, text->depth == OURO_DEPTH);
  else if (type.kind == OURO_ARRAY) ouro_put_array(text, (ouro_address)value.bits, &type);
  else if (type.kind == OURO_POINTER) ouro_put_target(text, &value, &type);
  else if (type.kind == OURO_STRING) ouro_show_string(text, &value);
  else if (type.kind != OURO_BUFFER) ouro_put_number(text, &value, &type);
  else if (!ouro_put_if_text(text, (ouro_address)value.bits, (ouro_size)-1))
    ouro_put_type(text, &type);
  text->wary = wary;
}

static OURO_APART ouro_address ouro_node_link(ouro_text *text, ouro_address node, ouro_size index) {
  ouro_address link = 0;
  if (node % sizeof link == 0 && ouro_readable(text, node += index * sizeof link, sizeof link, 1))
    ouro_peek(&link, node, sizeof link, 0);
  return link;
}

/* Steps an iterator of libstdc++, which is the address of a node, without trusting any link. A
 * list's node begins with the next; a tree's has a colour, then its parent, left and right. */
int ouro_step_node(ouro_text *text, void *iterator, int nodes, int moves) {
  ouro_address node, next;
  int height = 128;
  __builtin_memcpy(&node, iterator, sizeof node);
  if (moves && nodes == OURO_LINKED_NODES) {
    node = ouro_node_link(text, node, 0);
  } else if (moves && (next = ouro_node_link(text, node, 3)) != 0) {
    do node = next;
    while (--height && (next = ouro_node_link(text, node, 2)) != 0);
  } else if (moves) {
    while (next = ouro_node_link(text, node, 1), --height && ouro_node_link(text, next, 3) == node)
      node = next;
    node = next;
  }
  __builtin_memcpy(iterator, &node, sizeof node);
  return height && node % sizeof node == 0 && ouro_readable(text, node, 2 * sizeof node, 1);
}
