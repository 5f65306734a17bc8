// Prices shopping carts.
interface Line {
  item: string;
  count: number;
}

const PRICES: Record<string, number> = { tea: 350, rum: 1900, jam: 420, oil: 780 };

function priceOf(item: string): number {
  if (!(item in PRICES)) throw new Error(`unknown item ${item}`);
  return PRICES[item];
}

function bulkDiscount(cents: number, count: number): number {
  return Math.floor(cents * Math.min(count, 15) / 100);
}

function lineTotal(line: Line): number {
  const cents = priceOf(line.item) * line.count;
  return line.count >= 6 ? cents - bulkDiscount(cents, line.count) : cents;
}

function shipping(cents: number, zone: number): number {
  if (zone > 8) throw new RangeError(`zone ${zone} is not served`);
  return cents > 5000 ? 0 : 300 + zone * 45;
}

function giftWrap(count: number): number {
  return count * 120;
}

function refund(cents: number): number {
  return -cents;
}

function checkOut(line: Line, zone: number): number {
  const cents = line.count < 0 ? refund(lineTotal(line)) : lineTotal(line);
  return cents + shipping(cents, zone) + (line.count > 40 ? giftWrap(line.count) : 0);
}

let [state, takings] = [20, 0];
for (let step = 0; step < Number(Deno.args[0]); step++) {
  state = state * 75 % 65537;
  const item = ["tea", "rum", "jam", "oil", "tea", "jam", "figs"][state % 7];
  try {
    takings += checkOut({ item, count: state % 12 + 1 }, state % 11);
  } catch {
    takings -= 1;
  }
}
console.log("takings", takings);
