// Adds `ctime` to Deno 1.37's file information. It shows an edit that kept size and `mtime`.
import { fileURLToPath } from "node:url";

const AT_FDCWD = -100, AT_SYMLINK_NOFOLLOW = 0x100, STATX_CTIME = 0x80;
const STATX_BYTES = 256, CTIME_OFFSET = 96;

const { statx } = Deno.dlopen("libc.so.6", {
  statx: { parameters: ["i32", "buffer", "i32", "u32", "buffer"], result: "i32" },
}).symbols;
const answer = new Uint8Array(STATX_BYTES), fields = new DataView(answer.buffer);

function changeTime(path: string | URL, flags: number): Date | null {
  const name = new TextEncoder().encode(`${path instanceof URL ? fileURLToPath(path) : path}\0`);
  if (statx(AT_FDCWD, name, flags, STATX_CTIME, answer) !== 0) return null;
  const seconds = Number(fields.getBigInt64(CTIME_OFFSET, true));
  return new Date(seconds * 1000 + fields.getUint32(CTIME_OFFSET + 8, true) / 1e6);
}

function withChangeTime(stat: typeof Deno.statSync, flags: number): typeof Deno.statSync {
  return (path) => Object.assign(stat(path), { ctime: changeTime(path, flags) });
}

Object.assign(Deno, {
  statSync: withChangeTime(Deno.statSync, 0),
  lstatSync: withChangeTime(Deno.lstatSync, AT_SYMLINK_NOFOLLOW),
});
