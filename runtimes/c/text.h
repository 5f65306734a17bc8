/* Values as text inside a JSON string, within their room. */

enum { OURO_DEPTH = 3 };

#define OURO_COPY(at, literal) ouro_copy(at, literal, sizeof literal - 1)

static __inline__ char *ouro_copy(char *at, const void *bytes, ouro_size size) {
  __builtin_memcpy(at, bytes, size);
  return at + size;
}

static char *ouro_digits(char *at, ouro_u64 number, int width) {
  int place;
  for (place = width; place--; number /= 10) at[place] = (char)('0' + number % 10);
  return at + width;
}

static OURO_APART char *ouro_number(char *at, ouro_u64 number) {
  int width = 1;
  ouro_u64 rest;
  for (rest = number; rest >= 10; rest /= 10) width++;
  return ouro_digits(at, number, width);
}

static void ouro_begin_value(ouro_text *text, char *at) {
  text->at = text->last = at;
  text->room = (ouro_size)ouro_process.value_limit;
  text->cut = text->full = text->trimmed = 0;
  text->depth = OURO_DEPTH;
}

void ouro_begin_text(ouro_text *text, char *at, char *end) {
  ouro_begin_value(text, at);
  ouro_forget_pages(text);
  text->end = end - 3;
  text->wary = 0;
}

/* Adds one character, which takes `size` bytes in JSON. */
static OURO_APART void ouro_put_one(ouro_text *text, const char *bytes, ouro_size size) {
  if (text->cut) return;
  if (text->room && text->at + size <= text->end) {
    text->last = text->at;
    text->room--;
    while (size--) *text->at++ = *bytes++;
    return;
  }
  text->cut = 1;
  text->full = text->room != 0;
  text->at = OURO_COPY(text->full ? text->at : text->last, OURO_CUT_MARKER);
}

/* Adds ASCII that needs no escape. */
void ouro_put(ouro_text *text, const char *bytes, ouro_size size) {
  if (size && !text->cut && size <= text->room && text->at + size <= text->end) {
    text->at = ouro_copy(text->at, bytes, size);
    text->last = text->at - 1;
    text->room -= size;
  } else {
    while (size-- && !text->cut) ouro_put_one(text, bytes++, 1);
  }
}

static void ouro_put_ellipsis(ouro_text *text) { ouro_put_one(text, OURO_CUT_MARKER, 3); }

/* The size of the well-formed UTF-8 character of two bytes or more at `at`, or 0. */
static ouro_size ouro_utf8_size(const unsigned char *at, ouro_size left) {
  ouro_size size = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2, next;
  if (at[0] < 0xc2 || at[0] > 0xf4 || size > left) return 0;
  if (at[1] < (at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80)) return 0;
  if (at[1] > (at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf)) return 0;
  for (next = 2; next < size; next++)
    if ((at[next] & 0xc0) != 0x80) return 0;
  return size;
}

/* Adds any bytes, escaped as between `quote`s: 0 for none, and a line break to keep those as well.
 * Tells whether they looked like text. */
int ouro_put_bytes(ouro_text *text, const char *bytes, ouro_size size, char quote) {
  const unsigned char *at = (const unsigned char *)bytes, *end = at + size, *run;
  int textual = 1;
  while (at < end && !text->cut) {
    ouro_size wide;
    for (run = at; at < end && *at >= ' ' && *at < 127 && *at != '"' && *at != '\\';) at++;
    ouro_put(text, (const char *)run, (ouro_size)(at - run));
    if (at == end) break;
    wide = ouro_utf8_size(at, (ouro_size)(end - at));
    if (wide) {
      ouro_put_one(text, (const char *)at, wide);
      at += wide;
      continue;
    }
    if (quote == '\n' && (*at == '\n' || *at == '\\')) {
      ouro_put_one(text, *at++ == '\n' ? "\\n" : "\\\\", 2);
      continue;
    }
    if (*at == '"' ? quote == '"' : *at != '\\' || quote) ouro_put_one(text, "\\\\", 2);
    if (*at == '"' || *at == '\\') {
      ouro_put_one(text, *at == '"' ? "\\\"" : "\\\\", 2);
    } else if (*at == '\n' || *at == '\t' || *at == '\r') {
      ouro_put_one(text, *at == '\n' ? "n" : *at == '\t' ? "t" : "r", 1);
    } else {
      OURO_PUT(text, "x");
      ouro_put_one(text, &"0123456789abcdef"[*at >> 4], 1);
      ouro_put_one(text, &"0123456789abcdef"[*at & 15], 1);
      textual &= *at == 27;
    }
    at++;
  }
  return textual;
}

/* Sets characters aside for what will close a value; none if the room is too small. */
static ouro_size ouro_hold(ouro_text *text, ouro_size size) {
  if (text->cut || text->room < size + 2) return 0;
  text->room -= size;
  return size;
}

static OURO_APART void ouro_mark(const ouro_text *text, ouro_list *place) {
  int at;
  place->at = text->at;
  place->last = text->last;
  place->room = text->room;
  for (at = 0; at < 4 && text->last + at < text->at; at++) place->kept[at] = text->last[at];
}

static OURO_APART void ouro_go_back(ouro_text *text, const ouro_list *place) {
  text->at = place->at;
  text->last = place->last;
  text->room = place->room;
  text->cut = text->full = 0;
  ouro_copy(text->last, place->kept, (ouro_size)(text->at - text->last));
}

static OURO_APART void ouro_put_length(ouro_text *text, ouro_size size) {
  char shown[32];
  if (size == (ouro_size)-1) return;
  ouro_put(text, shown,
           (ouro_size)(OURO_COPY(ouro_number(OURO_COPY(shown, "(len "), size), ")") - shown));
}

/* A `size` of -1 is not known. */
void ouro_open_list(ouro_text *text, ouro_list *list, ouro_size size, char bracket) {
  ouro_put(text, &bracket, 1);
  list->held = ouro_hold(text, size == (ouro_size)-1 ? 4 : size < 1000 ? 13 : 20);
  list->index = 0;
  list->size = size;
}

/* Whether to write another item. One that did not fit is taken back. */
int ouro_next_item(ouro_text *text, ouro_list *list) {
  if (text->cut && list->held && list->index && !text->full) {
    ouro_go_back(text, list);
    list->index--;
    text->trimmed = 1;
    return 0;
  }
  if (text->cut || list->index == list->size || list->index == OURO_ITEMS_PER_LEVEL) return 0;
  ouro_mark(text, list);
  if (list->index++) OURO_PUT(text, ", ");
  return 1;
}

void ouro_close_list(ouro_text *text, ouro_list *list, char bracket) {
  text->room += list->held;
  if (list->index < list->size) {
    if (list->index) OURO_PUT(text, ", ");
    ouro_put_ellipsis(text);
    ouro_put_length(text, list->size);
  }
  ouro_put(text, &bracket, 1);
}

/* How many of `most` bytes can be read, and if `to_nul` come before a NUL, which sets `ended`. */
static ouro_size ouro_measure(ouro_text *text, ouro_address from, ouro_size most, int wary,
                              int to_nul, int *ended) {
  ouro_size got = 0;
  while (!*ended && got < most && ouro_readable(text, from + got, 1, wary)) {
    ouro_size step = OURO_HAS_ASAN ? 1 : OURO_PAGE - (from + got) % OURO_PAGE, taken;
    if (step > most - got) step = most - got;
    got += taken = to_nul ? ouro_peek(0, from + got, step, 1) : step;
    *ended = taken < step;
  }
  return got;
}

static OURO_APART int ouro_put_memory(ouro_text *text, ouro_address from, ouro_size size) {
  char bytes[128];
  int textual = 1;
  while (size && !text->cut) {
    ouro_size got = ouro_peek(bytes, from, size < sizeof bytes ? size : sizeof bytes, 0),
              step = got;
    /* A character that may go on waits for the next round. */
    if (got < size)
      for (step--; step > got - 4 && (bytes[step] & 0xc0) == 0x80;) step--;
    textual &= ouro_put_bytes(text, bytes, step, '"');
    from += step;
    size -= step;
  }
  return textual;
}

/* Adds a quoted string of the program's: `size` bytes, or if that is -1 those before a NUL.
 * Tells whether it looked like text. */
int ouro_put_string(ouro_text *text, ouro_address from, ouro_size size, int wary) {
  ouro_size most = 4 * text->room + 1200, got, held;
  int to_nul = size == (ouro_size)-1, ended = 0, textual = 1;
  ouro_list start;
  OURO_HUSH();
  got = ouro_measure(text, from, size < most ? size : most, wary, to_nul, &ended);
  if (ended) size = got;
  if (!got && size) {
    OURO_PUT(text, OURO_NOT_CAPTURED_MARKER);
  } else if (ouro_put_one(text, "\\\"", 2), !text->cut) {
    ouro_mark(text, &start);
    if (got == size) textual = ouro_put_memory(text, from, got);
    if (got != size || (!text->full && !text->room)) {
      ouro_go_back(text, &start);
      held = ouro_hold(text, size == (ouro_size)-1 ? 1 : size < 10000 ? 11 : 18);
      textual = ouro_put_memory(text, from, got);
      ouro_put_ellipsis(text);
      text->room += held;
      text->trimmed = 1;
      if (held && !text->full) text->cut = 0;
      ouro_put_length(text, size);
    }
    ouro_put_one(text, "\\\"", 2);
  }
  OURO_UNHUSH();
  return textual;
}
