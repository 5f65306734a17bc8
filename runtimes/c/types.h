/* What a value's type is. C++ gives a function that tells. C gives the type as it was spelled, and
 * its name is looked up among the layouts that wrapped files declare. */

/* What a spelling comes to, with its typedefs followed. */
typedef struct ouro_spelled {
  struct ouro_spelled *next;
  const char *spelling;
  const ouro_unit *unit;
  const ouro_layout *layout;
  ouro_u64 shape; /* of what is left when all the pointers are peeled */
  unsigned pointers;
  int is_constant;
} ouro_spelled;

OURO_SHARED ouro_spelled *ouro_spellings[4096];

#define OURO_SHAPE(kind, size) ((ouro_u64)(kind) | (ouro_u64)(size) << OURO_SIZE_BIT)

static OURO_APART int ouro_begins(const char *text, const char *start) {
  for (; *start; start++)
    if (*text++ != *start) return 0;
  return 1;
}

static OURO_APART int ouro_same(const char *a, const char *b) {
  for (; *a == *b; a++, b++)
    if (!*a) return 1;
  return 0;
}

static OURO_APART const char *ouro_find(const char *text, const char *part) {
  for (; *text; text++)
    if (*text == *part && ouro_begins(text, part)) return text;
  return 0;
}

/* The unit's own layout of that name, else the one on which the other units agree. */
static const ouro_layout *ouro_layout_named(const char *name, const ouro_unit *unit) {
  const ouro_layout *layout, *found = 0;
  int agree = 1;
  for (layout = unit->first; layout < unit->end; layout++) {
    if (!layout->name || !ouro_same(layout->name, name)) continue;
    if (layout->unit == unit) return layout;
    if (found && (found->shape != layout->shape || !found->alias != !layout->alias ||
                  !(found->alias ? ouro_same(found->alias, layout->alias)
                                 : ouro_same(found->members->name, layout->members->name))))
      agree = 0;
    found = layout;
  }
  return agree ? found : 0;
}

static ouro_u64 ouro_number_shape(const char *name) {
  int kind = *name == 'u' ? OURO_UNSIGNED : OURO_SIGNED;
  const char *bits = name + (*name == 'u') + 3, *rest = name;
  ouro_size size = sizeof(int);
  if (ouro_same(name, "char")) return OURO_SHAPE(OURO_CHAR, 1);
  if (ouro_same(name, "bool") || ouro_same(name, "_Bool")) return OURO_SHAPE(OURO_BOOL, 1);
  if (ouro_same(name, "float") || ouro_same(name, "double"))
    return OURO_SHAPE(OURO_REAL, *name == 'f' ? 4 : 8);
  if (ouro_same(name, "size_t")) return OURO_SHAPE(OURO_UNSIGNED, sizeof(ouro_size));
  if (ouro_same(name, "ssize_t") || ouro_same(name, "ptrdiff_t"))
    return OURO_SHAPE(OURO_SIGNED, sizeof(long));
  if (ouro_begins(bits - 3, "int") && *bits && *bits != ' ')
    return ouro_same(bits, "8_t")    ? OURO_SHAPE(kind, 1)
           : ouro_same(bits, "16_t") ? OURO_SHAPE(kind, 2)
           : ouro_same(bits, "32_t") ? OURO_SHAPE(kind, 4)
           : ouro_same(bits, "64_t") ? OURO_SHAPE(kind, 8) : 0;
  while (*rest) {
    const char *word = rest;
    if (ouro_begins(rest, "unsigned")) rest += 8, kind = OURO_UNSIGNED;
    else if (ouro_begins(rest, "signed")) rest += 6;
    else if (ouro_begins(rest, "int")) rest += 3;
    else if (ouro_begins(rest, "char")) rest += 4, size = 1;
    else if (ouro_begins(rest, "short")) rest += 5, size = sizeof(short);
    else if (ouro_begins(rest, "long"))
      rest += 4, size = ouro_find(rest, "long") || size == 8 ? 8 : sizeof(long);
    if (rest == word || (*rest && *rest++ != ' ')) return 0;
  }
  return *name ? OURO_SHAPE(kind, size) : 0;
}

static OURO_APART void ouro_read_spelling(ouro_spelled *spelled) {
  const char *at = spelled->spelling, *word;
  char name[128], *end;
  int aliases, is_constant;
  for (aliases = 0; aliases < 8; aliases++, at = spelled->layout->alias) {
    unsigned pointers = 0;
    spelled->layout = 0;
    /* A function's address is no data, and reading a device's registers may change them. */
    if (ouro_find(at, "(") || ouro_find(at, "][") || ouro_find(at, "volatile ")) return;
    for (end = name, is_constant = 0; *at; at += at == word) {
      for (word = at; *at && *at != ' ' && *at != '*' && *at != '[';) at++;
      if (at == word) pointers += *at != ' ';
      else if (pointers || end + (at - word) + 2 > name + sizeof name) continue;
      else if (at - word == 5 && ouro_begins(word, "const")) is_constant = 1;
      else end = ouro_copy(end == name ? end : OURO_COPY(end, " "), word, (ouro_size)(at - word));
    }
    *end = 0;
    spelled->pointers += pointers;
    spelled->is_constant = is_constant || (!pointers && spelled->is_constant);
    if (!(spelled->layout = ouro_layout_named(name, spelled->unit)) || !spelled->layout->alias) {
      spelled->shape = spelled->layout ? spelled->layout->shape : ouro_number_shape(name);
      return;
    }
  }
  spelled->layout = 0;
}

static const ouro_spelled *ouro_spelled_as(const ouro_value *value) {
  ouro_spelled **bucket = &ouro_spellings[(ouro_address)value->type % 4093], *spelled;
  for (spelled = OURO_LOAD(*bucket); spelled; spelled = spelled->next)
    if (spelled->spelling == value->type && spelled->unit == value->unit) return spelled;
  if (!(spelled = (ouro_spelled *)ouro_allocate(sizeof *spelled))) return 0;
  spelled->spelling = value->type;
  spelled->unit = value->unit;
  ouro_read_spelling(spelled);
  do spelled->next = OURO_LOAD(*bucket);
  while (!OURO_SWAP(*bucket, spelled->next, spelled));
  return spelled;
}

static void ouro_describe_spelled(ouro_type *type, const ouro_value *value) {
  const ouro_spelled *spelled = ouro_spelled_as(value);
  unsigned peeled = (unsigned)(value->shape >> OURO_PEELED_BIT & 7);
  int pointers = spelled ? (int)(spelled->pointers - peeled) : -1;
  ouro_u64 shape = value->shape, base = spelled ? spelled->shape : 0;
  if ((shape & 15) == OURO_AS_SPELLED)
    shape = pointers > 0 ? OURO_SHAPE(OURO_POINTER, sizeof(void *)) : base;
  type->kind = (int)(shape & 15);
  type->size = (ouro_size)(shape >> OURO_SIZE_BIT & 0xffffff);
  type->name = value->type;
  type->item = *value;
  if ((type->count = (ouro_size)(shape >> OURO_COUNT_BIT)) != 0) {
    type->item.shape = OURO_SHAPE(type->kind, type->size);
    type->kind = OURO_ARRAY;
    type->size *= type->count;
  } else if (type->kind == OURO_POINTER) {
    type->item.shape =
        pointers > 0 ? OURO_AS_SPELLED | (peeled + 1) << OURO_PEELED_BIT : +OURO_OPAQUE;
    type->is_constant = pointers == 1 && spelled->is_constant;
    if (pointers == 1 && base >> OURO_SIZE_BIT == 1 && !spelled->layout && (base & 15) != OURO_BOOL)
      type->kind = OURO_BUFFER;
  } else if (!pointers && spelled->layout && base >> OURO_SIZE_BIT == type->size) {
    type->layout = spelled->layout;
    if (type->kind == OURO_RECORD)
      type->name = type->layout->name + (ouro_begins(type->layout->name, "struct ") ? 7 : 0);
  }
}

static OURO_APART void ouro_describe(ouro_type *type, const ouro_value *value) {
  __builtin_memset(type, 0, sizeof *type);
  type->item.show = ouro_show_object;
  type->item.shape = OURO_DESCRIBED;
  if (value->show != ouro_show_object) return;
  if ((type->is_cpp = (value->shape & OURO_DESCRIBED) != 0) != 0)
    ((ouro_describer *)(ouro_address)value->type)(type);
  else ouro_describe_spelled(type, value);
  if (type->kind == OURO_RECORD && !type->layout && !type->list) type->kind = OURO_OPAQUE;
  if (type->kind <= OURO_REAL && type->size > 8) type->kind = OURO_OPAQUE;
}

/* C++ gives a function's signature, which ends in "T = the type]"; gcc may add its typedefs. */
static OURO_APART void ouro_find_name(ouro_type *type) {
  const char *typedefs;
  if (type->name_size) return;
  if (type->is_cpp) type->name = ouro_find(type->name, "= ") + 2;
  typedefs = ouro_find(type->name, "; ");
  type->name_size = typedefs ? (ouro_size)(typedefs - type->name)
                             : ouro_length(type->name) - (ouro_size)type->is_cpp;
}

void ouro_visit(ouro_visitor *visitor, const char *name, ouro_describer *type, ouro_u64 bits,
                int flags) {
  ouro_value field = OURO_VALUE(ouro_show_object, 0, 0);
  field.bits = bits;
  field.type = (const char *)(ouro_address)type;
  field.shape = (ouro_u64)(OURO_DESCRIBED | flags);
  visitor->visit(visitor, name, &field);
}

/* Visits the fields of a record, which must be readable, or the enumerators of an enum. */
static OURO_APART void ouro_each_member(const ouro_type *type, ouro_address at,
                                        ouro_visitor *visitor) {
  const ouro_member *member;
  if (type->list) type->list(visitor, at);
  for (member = type->layout ? type->layout->members : 0; member && member->name; member++) {
    ouro_value field = OURO_VALUE(ouro_show_object, 0, 0);
    field.bits = member->read ? member->read(at) : at + member->place;
    field.type = member->type;
    field.shape = member->shape;
    field.unit = type->layout->unit;
    visitor->visit(visitor, member->name, &field);
  }
}
