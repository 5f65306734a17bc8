/* Numbers, strings and pointers, and which names are secrets. */

#define OURO_SHOW(name) void name(ouro_text *text, const ouro_value *value OURO_UNUSED)

OURO_SHOW(ouro_show_void) { OURO_PUT(text, "void"); }
OURO_SHOW(ouro_show_unread) { OURO_PUT(text, OURO_NOT_CAPTURED_MARKER); }
OURO_SHOW(ouro_show_float) { ouro_put_real(text, value->bits, 24); }
OURO_SHOW(ouro_show_double) { ouro_put_real(text, value->bits, 53); }
OURO_SHOW(ouro_show_bool) { ouro_put(text, value->bits ? "true" : "false", value->bits ? 4 : 5); }

OURO_SHOW(ouro_show_unsigned) {
  char digits[20];
  ouro_put(text, digits, (ouro_size)(ouro_number(digits, value->bits) - digits));
}

OURO_SHOW(ouro_show_signed) {
  char digits[21] = "-";
  int negative = (int)(value->bits >> 63);
  char *end = ouro_number(digits + negative, negative ? ~value->bits + 1 : value->bits);
  ouro_put(text, digits, (ouro_size)(end - digits));
}

OURO_SHOW(ouro_show_char) {
  char letter = (char)value->bits;
  OURO_PUT(text, "'");
  ouro_put_bytes(text, &letter, 1, '\'');
  OURO_PUT(text, "'");
}

OURO_SHOW(ouro_show_type) {
  OURO_PUT(text, "<");
  ouro_put_bytes(text, value->type, ouro_length(value->type), 0);
  OURO_PUT(text, ">");
}

/* No address is shown, so that two runs compare. */
OURO_SHOW(ouro_show_pointer) {
  if (value->bits) ouro_show_type(text, value);
  else OURO_PUT(text, "NULL");
}

OURO_SHOW(ouro_show_string) {
  if (value->bits) ouro_put_string(text, (ouro_address)value->bits, (ouro_size)-1, 1);
  else OURO_PUT(text, "NULL");
}

/* Adds a string if it looks like text, and tells whether it did. */
static OURO_APART int ouro_put_if_text(ouro_text *text, ouro_address from, ouro_size size) {
  ouro_list start;
  if (text->cut) return 1;
  ouro_mark(text, &start);
  if (ouro_put_string(text, from, size, 1)) return 1;
  ouro_go_back(text, &start);
  return 0;
}

/* A `char *` is often a buffer that is yet to be filled. */
OURO_SHOW(ouro_show_buffer) {
  if (!value->bits) OURO_PUT(text, "NULL");
  else if (!ouro_put_if_text(text, (ouro_address)value->bits, (ouro_size)-1))
    OURO_PUT(text, "<char *>");
}

/* Text that was written before its record was begun. */
OURO_SHOW(ouro_show_ready) { text->at = ouro_copy(text->at, value->type, (ouro_size)value->bits); }

/* Copies a name in lower case, without `_`, `-` and spaces, and with a NUL after it. */
static OURO_APART void ouro_fold(char *to, ouro_size room, const char *name, ouro_size size) {
  for (; size-- && room > 1; name++) {
    if (*name == '_' || *name == '-' || *name == ' ' || !*name) continue;
    *to++ = *name >= 'A' && *name <= 'Z' ? (char)(*name + 32) : *name;
    room--;
  }
  *to = 0;
}

int ouro_is_secret(const char *name, ouro_size size) {
  char folded[256];
  const char *word = ouro_process.secrets, *at;
  ouro_size length, same;
  ouro_fold(folded, sizeof folded, name, size);
  for (; *word; word += length + (word[length] == ',')) {
    for (length = 0; word[length] && word[length] != ',';) length++;
    for (at = folded; *at && length; at++) {
      for (same = 0; same < length && at[same] == word[same];) same++;
      if (same == length) return 1;
    }
  }
  return 0;
}

/* A bit for each secret among "a,b,*rest". The last name stands for all later values too. */
static ouro_u64 ouro_secret_parameters(const char *names) {
  ouro_u64 secrets = 0, bit = 1;
  ouro_size size;
  for (; *names; names += size + (names[size] == ',')) {
    for (size = 0; names[size] && names[size] != ',';) size++;
    if (ouro_is_secret(names, size)) secrets |= names[size] ? bit : ~(bit - 1);
    if (!(bit >> 63)) bit <<= 1;
  }
  return secrets;
}
