// Serves requests from a small cache.
import process from "node:process";

const cache = new Map();

function parseId(path) {
  const id = Number(path.split("/")[2]);
  if (id % 7 === 0) throw new RangeError(`no record ${id}`);
  return id;
}

function authorize(role, method) {
  if (role === "guest" && method !== "GET") throw new Error("guests may only read");
  return role === "admin" ? 2 : 1;
}

function load(id) {
  return `item-${id * 37 % 101}`;
}

function evict() {
  const [oldest] = cache.keys();
  cache.delete(oldest);
  return oldest;
}

function lookUp(id) {
  if (!cache.has(id)) cache.set(id, load(id));
  if (cache.size > 20) evict();
  return cache.get(id);
}

function redirect(path) {
  return `/v2${path}`;
}

function purge(id) {
  return cache.delete(id);
}

function handle(method, path, role) {
  if (path.startsWith("/old")) return redirect(path);
  authorize(role, method);
  return method === "DELETE" ? purge(parseId(path)) : lookUp(parseId(path));
}

let [state, failed] = [3, 0];
for (let step = 0; step < Number(process.argv[2]); step++) {
  state = state * 75 % 65537;
  try {
    handle(state % 5 ? "GET" : "PUT", `/items/${state % 60}`, ["guest", "user", "admin"][step % 3]);
  } catch {
    failed++;
  }
}
console.log("failed", failed);
