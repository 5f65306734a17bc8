// What a call found in its objects, and what it left there.
class Tank {
  #litres;
  log = [];
  constructor(litres) { this.#litres = litres; }
  drain(amount) { this.#litres -= amount; this.log.push(amount); }
}
class Spare extends Tank {
  constructor() { super(5); this.spare = true }
}
function fill(list, sizes, account) { list.push(1); sizes.set("a", 2); account.password = "new"; return list; }
function* count(to) { for (let n = 1; n <= to; n++) yield n; }
function* passOn() { yield 0; yield* count(1); }
function inspect(row) { return row.last; }
const tank = new Tank(4100);
tank.drain(77);
new Spare();
fill([], new Map(), { password: "old" });
const wide = (last) => ({ ...Object.fromEntries([..."abcdefghijkl"].map((key) => [key, 0])), last });
inspect(wide(1)), inspect(wide(2));
const post = (path, handler) => handler(path);
post("/refund", (path) => path.length);
const request = new (require("node:http").IncomingMessage)();
inspect(Object.assign(request, { method: "POST", url: "/pay?api_key=1" }));
inspect(new Response("", { status: 404 }));
console.log([...count(5)], [...passOn()], tank, String(Tank), `${post}`, String(Function.prototype.toString));
// watch: drain:this.log.length
// watch: inspect:row.no.such
// expect-run {"fn": "drain", "has": {"s": "Tank {log: [], #litres: 4100}", "o": "{\"this\":1}", "cf": "\"this.#litres\":[\"4100\",\"4023\"]", "entryWatch": "\"0\"", "w": "\"1\""}}
// expect-run {"fn": "Spare.constructor", "has": {"s": null, "ch": ["spare: true", "#litres: 5"]}}
// expect-run {"fn": "fill", "has": {"ro": "3", "o": "\"list\":3", "cf": ["\"list[0]\":[\"<absent>\",\"1\"]", "sizes.size", "[\"<masked>\",\"<masked>\"]"]}}
// expect-run {"fn": "count", "args": "5", "has": {"y": "{\"n\":5,\"first\":[\"1\",\"2\",\"3\"],\"last\":\"5\"}"}}
// expect-run {"fn": "passOn", "has": {"y": null}}
// expect-run {"fn": "inspect", "args": ["{last: 2, a: 0", "…(len 13)"], "has": {"w": "<raised TypeError", "ch": null}}
// expect-run {"fn": "inspect", "args": "IncomingMessage {method: \"POST\", url: \"/pay?<masked>\", …}"}
// expect-run {"fn": "inspect", "args": "Response(404)"}
// expect-run {"fn": "post(\"/refund\") callback", "result": "7", "parent": "post"}
// expect-run {"fn": "wide.map callback", "count": 24}
