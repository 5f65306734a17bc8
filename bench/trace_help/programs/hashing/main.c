/* Fills and drains a hash table with open addressing. */
#include <stdio.h>
#include <stdlib.h>

enum { SLOTS = 61 };
static int keys[SLOTS], used;

static int hash(int key) { return key * 31 % SLOTS; }

static int next_slot(int slot) { return (slot + 7) % SLOTS; }

static int find_slot(int key) {
  int slot = hash(key);
  while (keys[slot] != 0 && keys[slot] != key) slot = next_slot(slot);
  return slot;
}

static int clear_table(void) {
  int before = used;
  for (int slot = 0; slot < SLOTS; slot++) keys[slot] = 0;
  used = 0;
  return before;
}

static int reject(int key) { return -key; }

static int insert(int key) {
  if (key < 0) return reject(key);
  if (used > 40) clear_table();
  int slot = find_slot(key);
  used += keys[slot] == 0;
  keys[slot] = key;
  return slot;
}

static int contains(int key) { return keys[find_slot(key)] == key; }

static int load_percent(int count) { return count * 100 / SLOTS; }

int main(int argc, char **argv) {
  int state = 7, hits = 0, steps = atoi(argv[1]);
  for (int step = 0; step < steps; step++) {
    state = state * 75 % 65537;
    insert(state % 200 + 1);
    if (state % 3 == 0) hits += contains(state / 3 % 200 + 1);
  }
  if (argc > 2) printf("load %d\n", load_percent(used));
  printf("hits %d\n", hits);
  return 0;
}
