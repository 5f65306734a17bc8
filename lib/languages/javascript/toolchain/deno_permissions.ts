import { basename } from "node:path";

const RUNS_CODE = ["run", "test", "bench", "serve"];
const TAKES_NEXT_WORD =
  /^(-c|-L|--(config|import-map|cert|location|seed|ext|filter|log-level|port|host|preload|reporter))$/;
const ALL = /^(-A|--allow-all)$/, WRITE = /^(-W|--allow-write)(=|$)/;
const ALL_BUT_WRITING = ["read", "env", "net", "run", "sys", "ffi", "import"];

/** Splits `deno run -A main.ts x` round its flags, or gives nothing for another command. */
function split([program, ...args]: string[]): [string[], string[], string[]] | undefined {
  if (!/^deno(\.exe)?$/.test(basename(program))) return undefined;
  const named = args.findIndex((arg) => !arg.startsWith("-"));
  const start = RUNS_CODE.includes(args[named]) ? named + 1 : 0;
  if (!start && !/\.[cm]?[jt]sx?$/.test(args[named] ?? "")) return undefined;
  let end = start;
  // Only `test` and `bench` take flags after their files.
  const goesOn = ["test", "bench"].includes(args[named]);
  while (end < args.length && args[end] !== "--" && (goesOn || args[end].startsWith("-"))) {
    end += TAKES_NEXT_WORD.test(args[end]) ? 2 : 1;
  }
  const flags = args.slice(start, end)
    .flatMap((flag) =>
      /^-[AERNSWIq]{2,}$/.test(flag) ? [...flag.slice(1)].map((c) => `-${c}`) : flag
    );
  return [[program, ...args.slice(0, start)], flags, args.slice(end)];
}

/**
 * Gives a `deno` program what it needs in order to record: to read `cwd`, and to write `writable`.
 * With `only`, it gets that instead of any write access that it asks for.
 */
export function withDenoPermissions(
  command: string[],
  cwd: string,
  writable: string[],
  only: boolean,
): string[] {
  const parts = split(command);
  if (!parts) return command;
  const [head, asked, rest] = parts;
  const has = (flag: RegExp): boolean => asked.some((word) => flag.test(word));
  if (!only && has(ALL)) return command;
  const scoped = (kind: string, scopes: string[]): string =>
    `--allow-${kind}=${scopes.map((scope) => scope.replaceAll(",", ",,")).join(",")}`;
  const others = has(ALL) ? ALL_BUT_WRITING.map((kind) => `--allow-${kind}`) : [
    ...(has(/^(-R|--allow-read)$/) ? [] : [scoped("read", [cwd])]),
    ...(has(/^(-E|--allow-env)$/) ? [] : [scoped("env", ["OUROBOROS_*"])]),
  ];
  const write = !only && has(/^(-W|--allow-write)$/) ? [] : [scoped("write", writable)];
  const flags = asked.filter((flag) => !only || !(ALL.test(flag) || WRITE.test(flag)));
  return [...head, ...write, ...others, ...flags, ...rest];
}
