// Ships orders from a stock that runs low.
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>

class Stock {
  std::map<std::string, int> counts{{"bolt", 30}, {"nut", 8}, {"gear", 3}};

 public:
  int take(const std::string &part, int wanted) {
    if (wanted > counts[part]) throw std::out_of_range("out of " + part);
    return counts[part] -= wanted;
  }
  int refill(const std::string &part, int amount) { return counts[part] += amount; }
  int write_off(const std::string &part) { return counts[part] = 0; }
};

int boxes(int pieces) { return (pieces + 3) / 4; }

int freight(int box_count) { return 90 + box_count * 7; }

int postage(int box_count, bool urgent) {
  if (box_count > 10) return freight(box_count);
  return box_count * (urgent ? 11 : 4);
}

int reorder_size(int left) { return 40 - left * 3; }

int ship(Stock &stock, const std::string &part, int wanted, bool urgent) {
  int left = stock.take(part, wanted);
  if (left < 3) stock.refill(part, reorder_size(left));
  return postage(boxes(wanted), urgent);
}

int main(int, char **argv) {
  const std::string parts[] = {"bolt", "nut", "gear"};
  Stock stock;
  int state = 13, paid = 0;
  for (int step = std::stoi(argv[1]); step > 0; step--) {
    state = state * 75 % 65537;
    try {
      paid += ship(stock, parts[state % 3], state % 13 + 1, state % 5 == 0);
    } catch (const std::out_of_range &) {
      stock.refill(parts[state % 3], 5);
    }
  }
  std::cout << "paid " << paid << "\n";
}
