/* Real numbers, as the shortest digits that read back the same. It is done in whole numbers only,
 * because printf depends on the locale and arithmetic sets fenv flags. */

typedef struct ouro_big { int size; unsigned limbs[36]; } ouro_big;

static OURO_APART void ouro_big_set(ouro_big *big, ouro_u64 value, int shift) {
  for (big->size = 0; shift >= 32; shift -= 32) big->limbs[big->size++] = 0;
  big->limbs[big->size++] = (unsigned)(value << shift);
  for (value >>= 32 - shift; value; value >>= 32) big->limbs[big->size++] = (unsigned)value;
}

static OURO_APART void ouro_big_tenfold(ouro_big *big) {
  ouro_u64 carry = 0;
  int at;
  for (at = 0; at < big->size; at++, carry >>= 32)
    big->limbs[at] = (unsigned)(carry += (ouro_u64)big->limbs[at] * 10);
  if (carry) big->limbs[big->size++] = (unsigned)carry;
}

static __INT64_TYPE__ ouro_limb(const ouro_big *big, int at) {
  return at < big->size ? big->limbs[at] : 0;
}

/* The sign of a + times * b - c, where `times` is 0 or 1. */
static OURO_APART int ouro_big_compare(const ouro_big *a, int times, const ouro_big *b,
                                       const ouro_big *c) {
  __INT64_TYPE__ lead = 0;
  int at = a->size > c->size ? a->size : c->size;
  if (times && b->size > at) at = b->size;
  while (at-- && lead > -2 && lead < 1)
    lead = lead * 65536 * 65536 + ouro_limb(a, at) + times * ouro_limb(b, at) - ouro_limb(c, at);
  return lead > 0 ? 1 : lead < 0 ? -1 : 0;
}

static void ouro_big_subtract(ouro_big *from, const ouro_big *taken) {
  __INT64_TYPE__ carry = 0;
  int at;
  for (at = 0; at < from->size; at++, carry = carry < 0 ? -1 : 0)
    from->limbs[at] = (unsigned)(carry += ouro_limb(from, at) - ouro_limb(taken, at));
}

/* Steele and White's method, for mantissa * 2^power. The number is 0.DIGITS * 10^point. */
static int ouro_shortest(char *digits, int *point, ouro_u64 mantissa, int power, int lopsided) {
  ouro_big rest, unit, above, below;
  int up = power > 0 ? power : 0, count = 0, low, high, digit;
  int even = !(mantissa & 1); /* then a tie reads back as this number too */
  ouro_big_set(&rest, mantissa, up + 2);
  ouro_big_set(&unit, 1, up - power + 2);
  ouro_big_set(&above, 2, up);
  ouro_big_set(&below, lopsided ? 1 : 2, up);
  for (*point = 0; ouro_big_compare(&rest, 1, &above, &unit) + even > 0; ++*point)
    ouro_big_tenfold(&unit);
  do {
    ouro_big_tenfold(&rest);
    ouro_big_tenfold(&above);
    ouro_big_tenfold(&below);
    for (digit = 0; ouro_big_compare(&rest, 0, &rest, &unit) >= 0; digit++)
      ouro_big_subtract(&rest, &unit);
    low = ouro_big_compare(&rest, 0, &rest, &below) - even < 0;
    high = ouro_big_compare(&rest, 1, &above, &unit) + even > 0;
    if (high && (!low || ouro_big_compare(&rest, 1, &rest, &unit) + (digit & 1) > 0)) digit++;
    if (digit || count) digits[count++] = (char)('0' + digit);
    else --*point;
  } while (!low && !high);
  return count;
}

/* Adds the double with these bits, which came from a type with `precision` bits of mantissa. */
static void ouro_put_real(ouro_text *text, ouro_u64 bits, int precision) {
  char digits[24], shown[48], *at = shown;
  ouro_u64 one = (ouro_u64)1 << 52, fraction = bits & (one - 1);
  int power = (int)(bits >> 52 & 2047), count = 0, point = 1, lead, place;
  if (bits >> 63 && !(power == 2047 && fraction)) OURO_PUT(text, "-");
  if (power == 2047) {
    ouro_put(text, fraction ? "nan" : "inf", 3);
    return;
  }
  if (power || fraction)
    count = ouro_shortest(digits, &point, (power ? one | fraction : fraction) >> (53 - precision),
                          (power ? power : 1) - 1022 - precision, power > 1 && !fraction);
  lead = point > 16 || point < -3 ? 1 : point;
  for (place = lead > 0 ? 0 : lead - 1; place < count || place < lead + (lead == point); place++) {
    if (place == lead) *at++ = '.';
    *at++ = place >= 0 && place < count ? digits[place] : (char)'0';
  }
  if (lead != point) {
    at = ouro_copy(at, point > 0 ? "e+" : "e-", 2);
    at = ouro_number(at, (ouro_u64)(point > 0 ? point - 1 : 1 - point));
  }
  ouro_put(text, shown, (ouro_size)(at - shown));
}
