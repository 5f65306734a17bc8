/* Counts the working days among some dates. */
#include <stdio.h>
#include <stdlib.h>

static int is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

static int month_length(int year, int month) {
  if (month == 2) return 28 + is_leap(year);
  return 30 + (month + month / 8) % 2;
}

static int weekday(int year, int month, int day) {
  static const int shifts[] = {0, 3, 2, 5, 0, 3, 5, 1, 4, 6, 2, 4};
  year -= month < 3;
  return (year + year / 4 - year / 100 + year / 400 + shifts[month - 1] + day) % 7;
}

static int julian_weekday(int year, int day) { return (year + year / 4 + day) % 7; }

static int is_holiday(int month, int day) { return day == 1 && (month == 1 || month == 5); }

static const char *complain(int day) { return day > 30 ? "no such day" : "short month"; }

static int week_number(int day_of_year) { return day_of_year / 7 + 1; }

static int is_working(int year, int month, int day) {
  if (day > month_length(year, month)) return complain(day)[0] == 0;
  int which = year < 1583 ? julian_weekday(year, day) : weekday(year, month, day);
  return which != 0 && which != 6 && !is_holiday(month, day);
}

int main(int argc, char **argv) {
  int state = 23, working = 0, steps = atoi(argv[1]);
  for (int step = 0; step < steps; step++) {
    state = state * 75 % 65537;
    working += is_working(1990 + state % 37, state % 12 + 1, state % 31 + 1);
  }
  if (argc > 2) printf("week %d\n", week_number(steps));
  printf("working %d\n", working);
  return 0;
}
