// flags: -std=gnu89 -Wno-multistatement-macros -O2 -Wdeclaration-after-statement
// watch: sum:list->next->value
// watch: bump:*count * 2
#include <stdio.h>

#define BOTH(n) n++; n++
#define EACH(i, n) for (i = 0; i < n; i++)
#define TRACE(x)

struct node { int value; struct node *next; };

static long fold(long rounds) {
  long total = 0, at;
  for (at = 0; at < rounds; at++) {
    if (at == 500) total = -1;
    else total += 2;
  }
  return total;
}

static int macros(int n) {
  register int quick = 1;
  int i, token_secret = 9;
  if (n > 5) BOTH(n);
  EACH(i, 2) { n += quick; }
  TRACE(n)
  switch (n) {
    case 5: n += token_secret;
    /* fall through */
    default: n++;
  }
  return n;
}

static int chosen(int n) {
#ifdef NEVER
  if (n > 1)
#else
  if (n > 2)
#endif
    n = 0;
  return n;
}

static int sum(const struct node *list) { return list->value + (list->next ? sum(list->next) : 0); }
static void bump(int *count) { if (*count > 9) return; ++*count; }

#define GIVE(n) if (n < 0) return 0; return n
static int given(int n) { GIVE(n); }
static int either(int n) { if (n) return n; else __builtin_exit(n); }

int main(void) {
  struct node last = {2, NULL}, first = {1, NULL};
  int count = 3;
  first.next = &last;
  bump(&count);
  printf("%ld %d %d %d\n", fold(200000), macros(2), chosen(3) + given(0) * either(1), sum(&first));
  return 0;
}
// expect-run {"fn": "fold", "result": "398997", "has": {"steps": ["\"l\":15,\"c\":true", "\"total\":\"-1\"", "\"total\":\"398997\"", "\"hits\":{\"13\":1,\"14\":200001,\"15\":200001,\"16\":199999,\"18\":1}"], "cs": "5"}}
// expect-run {"fn": "macros", "result": "15", "has": {"steps": ["\"token_secret\":\"<masked>\"", "\"l\":25,\"v\":{\"n\":\"4\"}"]}}
// expect-run {"fn": "chosen", "result": "0", "has": {"xl": null}}
// expect-run {"fn": "sum", "result": "3", "has": {"w": "{\"list->next->value\":\"2\"}"}}
// expect-run {"fn": "sum", "result": "2", "has": {"w": "<raised SIGSEGV"}}
// expect-run {"fn": "bump", "has": {"entryWatch": "\"6\"", "w": "\"8\""}}
