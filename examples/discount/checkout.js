// Prints what each order costs. One of them fails, and the message does not say which or why.
const COUPONS = { SPRING: { percent: 10 }, VIP: { percent: 25 } };

const ORDERS = [
  { id: 1, prices: [20, 35], coupon: "SPRING" },
  { id: 2, prices: [12] },
  { id: 3, prices: [80, 5], coupon: "vip" },
];

function isKnown(code) {
  return code.toUpperCase() in COUPONS;
}

function discount(amount, code) {
  return amount * COUPONS[code].percent / 100;
}

function total({ prices, coupon }) {
  const amount = prices.reduce((sum, price) => sum + price, 0);
  return coupon && isKnown(coupon) ? amount - discount(amount, coupon) : amount;
}

function checkout(order) {
  try {
    return `paid ${total(order)}`;
  } catch {
    return "payment failed";
  }
}

if (require.main === module) {
  for (const order of ORDERS) console.log(checkout(order));
}
module.exports = { checkout };
