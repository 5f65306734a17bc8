// flags: -fsanitize=address,undefined -fno-sanitize-recover=all
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { EMPTY, FILLING = 4, FULL } phase;
typedef struct tank {
  int litres;
  phase state;
  char label[8];
  unsigned sealed : 1;
  struct { float x, y; } place;
  struct tank *next;
  const char *password;
} tank, *tank_ref;
typedef char tag[8]; struct span { short ends[2]; tag mark; };
struct wide { int a, b, c, d, e, f, g, h, i, j, k, turn; };

static void drain(tank *from, int by) { from->litres -= by; from->state = FILLING; }
static void relay(tank_ref from) { from->next->litres++; }
static void join(tank *first, tank *second) { first->next = second; }
static int level(const tank *of) { return of ? 1 : 0; }
static struct span widen(struct span given, phase when) { given.ends[1] += when; return given; }
static void name(char *into, size_t size, int *length) { *length = snprintf(into, size, "fresh"); }
static void release(tank *gone) { free(gone); }
static int turn_of(const struct wide *many) { return many->turn; }

int main(void) {
  tank one = {4100, FULL, "north", 1, {1.5f, -2}, NULL, "hunter2"}, *two = calloc(1, sizeof *two);
  struct span span = {{1, -2}, ""};
  struct wide many = {0};
  char text[16] = "stale";
  int length;
  drain(&one, 77);
  join(&one, two);
  relay(&one);
  release(two);
  printf("%d %d\n", level(one.next), level((tank *)16));
  name(text, sizeof text, &length);
  turn_of(&many);
  many.turn = 7;
  printf("%d %s %d %d\n", widen(span, FILLING).ends[1], text, length, turn_of(&many));
  return 0;
}
// expect-run {"fn": "drain", "args": "tank(litres=4100, state=FULL, label=\"north\", sealed=1, place.x=1.5, place.y=-2.0, next=NULL, password=<masked>), 77", "has": {"cf": "{\"from.litres\":[\"4100\",\"4023\"],\"from.state\":[\"FULL\",\"FILLING\"]}", "ch": "litres=4023", "o": "{\"from\":1}", "cl": "34", "xl": "19"}}
// expect-run {"fn": "join", "has": {"o": "{\"first\":1,\"second\":2}", "cf": "\"first.next\":[\"NULL\",\"tank(litres=0"}}
// expect-run {"fn": "relay", "has": {"cf": "{\"from.next.litres\":[\"0\",\"1\"]}"}}
// expect-run {"fn": "release", "has": {"ch": null, "cf": null}}
// expect-run {"fn": "level", "args": "<not captured>", "count": 2}
// expect-run {"fn": "widen", "args": "span(ends=[1, -2], mark=<tag>), FILLING", "result": "span(ends=[1, 2], mark=<tag>)", "has": {"ch": null}}
// expect-run {"fn": "name", "args": "<char *>, 16, <int *>", "has": {"ch": "{\"into\":\"\\\"fresh\\\"\",\"length\":\"&5\"}"}}
// expect-run {"fn": "turn_of", "args": "wide(turn=7, a=0", "result": "7"}
