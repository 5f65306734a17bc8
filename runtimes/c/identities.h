/* Numbers objects by where they lie. A number lapses when wrapped code builds, allocates, destroys
 * or frees an object there, and on the stack when the frame that held it ends. */

typedef struct ouro_identity { ouro_counter address, key, number; } ouro_identity;
enum { OURO_WAYS = 4, OURO_SETS = 16381 };

OURO_SHARED ouro_identity ouro_identities[OURO_SETS][OURO_WAYS];
OURO_SHARED ouro_counter ouro_last_identity;

/* The address of the object that a value is or points to, and its type; 0 if there is none. */
static OURO_APART ouro_address ouro_object_of(ouro_text *text, ouro_value value, ouro_type *type) {
  ouro_describe(type, &value);
  if (type->kind == OURO_POINTER && ouro_load(text, &value, type)) {
    ouro_value target = type->item;
    ouro_describe(type, &target);
  } else if (!(value.shape & OURO_ALIASED)) {
    return 0;
  }
  return type->kind >= OURO_RECORD ? (ouro_address)value.bits : 0;
}

static OURO_APART void ouro_forget_object(const ouro_value *value) {
  ouro_text text;
  ouro_type type;
  ouro_address address = (ouro_address)value->bits;
  int way;
  /* This runs for counted calls too, so a pointer that is at hand is taken as it is. */
  if (!(value->shape & OURO_HELD)) {
    ouro_forget_pages(&text);
    address = ouro_object_of(&text, *value, &type);
  }
  for (way = 0; way < OURO_WAYS && address; way++)
    if (OURO_LOAD(ouro_identities[address % OURO_SETS][way].address) == address)
      OURO_STORE(ouro_identities[address % OURO_SETS][way].address, 0);
}

/* The serial of the call whose frame holds an address, if it is on this stack. */
static ouro_u64 ouro_frame_of(ouro_address address) {
  unsigned depth = ouro_thread.depth;
  if (address < (ouro_address)__builtin_frame_address(0)) return 0;
  for (; depth && ouro_thread.ring[depth % OURO_RING].depth == depth; depth--)
    if (address < ouro_thread.ring[depth % OURO_RING].frame)
      return ouro_thread.ring[depth % OURO_RING].serial;
  return 0;
}

/* The number of the object that a value is or points to; 0 if there is none. */
static OURO_APART ouro_u64 ouro_identity_of(ouro_text *text, const ouro_value *value) {
  ouro_type type;
  ouro_address address = ouro_object_of(text, *value, &type);
  ouro_identity *set = ouro_identities[address % OURO_SETS], *oldest = set;
  ouro_u64 key, number;
  int way;
  if (!address) return 0;
  /* A struct lies where its first field does; a class is one with its base. */
  ouro_find_name(&type);
  key = (type.is_polymorphic ? 0 : ouro_hash(0, type.name, type.name_size)) | ouro_frame_of(address)
                                                                                  << 32;
  for (way = 0; way < OURO_WAYS; way++) {
    if (OURO_LOAD(set[way].address) == address && OURO_LOAD(set[way].key) == key)
      return OURO_LOAD(set[way].number);
    if (OURO_LOAD(set[way].number) < OURO_LOAD(oldest->number)) oldest = &set[way];
  }
  OURO_STORE(oldest->address, 0);
  OURO_STORE(oldest->key, key);
  OURO_STORE(oldest->number, number = OURO_ADD(ouro_last_identity, 1));
  OURO_STORE(oldest->address, address);
  return number;
}

/* Whether an object has not lost this number. A pointer that the call may change is not asked. */
static int ouro_still_has(ouro_text *text, const ouro_value *value, ouro_u64 number) {
  ouro_type type;
  ouro_identity *set;
  int way;
  ouro_describe(&type, value);
  if (type.kind == OURO_POINTER && !(value->shape & OURO_HELD)) return 1;
  set = ouro_identities[ouro_object_of(text, *value, &type) % OURO_SETS];
  for (way = 0; way < OURO_WAYS; way++)
    if (OURO_LOAD(set[way].number) == number) return OURO_LOAD(set[way].address) != 0;
  return 1;
}
