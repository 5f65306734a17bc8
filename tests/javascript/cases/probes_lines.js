// Steps, in code without semicolons or braces.
function best(prices) {
  let top = prices[0], apiKey = "k"
  for (const price of prices)
    if (price > top) top = price
    else if (price < 0) continue
  prices.forEach((price) => { top += price })
  return top > 9 ? "high" : "low"
}
function spin(rounds) {
  var total = 0
  outer: for (var n = 0; n < rounds; n++) {
    if (n === 150000) continue outer
    total += n
  }
  return total
}
function hide(n) {
  { let n = 7; n++ }
  switch (n) { case 0: case 1: const one = 1; n = one; break
    default: n = -1 }
  do n++; while (below(n))
  try { null.x } catch ({ name }) { n = name }
  return n
}
const below = (n) => n < 3
function broken(row) {
  const width = row.length
  const cell = row[width]
  return cell.text
}
function above() { broken([1]) }
try { above() } catch {}
console.log(best([2, 5, -1]), spin(200000), hide(1))
// expect-run {"fn": "best", "has": {"xl": "8", "steps": ["\"apiKey\":\"<masked>\"", "\"l\":4,\"c\":true,\"v\":{\"top\":\"5\"}", "\"l\":8,\"v\":{\"top\":\"11\"}", "\"c\":true,\"hits\":{\"3\":1,\"4\":4,"]}}
// expect-run {"fn": "spin", "has": {"steps": ["\"n\":\"150000\"", "\"total\":\"19999750000\"", "\"14\":199999"]}}
// expect-run {"fn": "hide", "has": {"steps": ["\"l\":20,\"v\":{\"n\":\"1\"}", "TypeError"]}}
// expect-run {"fn": "below", "count": 2, "has": {"cl": "22"}}
// expect-run {"fn": "broken", "has": {"xl": "30", "lv": "\"width\":\"1\",\"cell\":\"undefined\""}}
// expect-run {"fn": "above", "raised": "TypeError", "has": {"lv": null}}
