// Adds and inverts fractions.
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>

using Fraction = std::pair<int, int>;

int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }

Fraction reduce(int top, int bottom) {
  if (bottom == 0) throw std::domain_error("cannot divide " + std::to_string(top) + " by zero");
  int common = gcd(top, bottom);
  return {top / common, bottom / common};
}

Fraction add(Fraction a, Fraction b) {
  return reduce(a.first * b.second + b.first * a.second, a.second * b.second);
}

Fraction invert(Fraction a) { return reduce(a.second, a.first); }

Fraction flip_sign(Fraction a) { return {-a.first, a.second}; }

double to_decimal(Fraction a) { return 1.0 * a.first / a.second; }

int whole_part(Fraction a) { return a.first / a.second; }

int main(int argc, char **argv) {
  int state = 2, total = 0;
  for (int step = std::stoi(argv[1]); step > 0; step--) {
    state = state * 75 % 65537;
    Fraction value{state % 6, state % 11 + 1};
    try {
      value = state % 4 < 2 ? add(value, {1, state % 5 + 2}) : invert(value);
      if (value.first < 0) value = flip_sign(value);
      if (value.first > value.second) total += whole_part(value);
    } catch (const std::domain_error &) {
      total--;
    }
    if (argc > 2) std::cout << to_decimal(value) << "\n";
  }
  std::cout << "total " << total << "\n";
}
