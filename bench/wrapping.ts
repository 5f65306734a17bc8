// Wrapping real trees, and running in them.
import { dirname, join } from "node:path";
import { readTree } from "../grammars/load.ts";
import { walk } from "../lib/system/walk.ts";
import { unwrap, wrapFile } from "../mod.ts";
import { type Files, withFolder } from "../tests/support/folder.ts";
import {
  duration,
  medians,
  output,
  ratioRow,
  type Row,
  succeeded,
  timed,
  TOOL,
} from "./measuring.ts";

const TREE_FILES = 1000, PROJECT_FILES = 5000;

async function pythonLibrary(): Promise<string> {
  return dirname(
    (await output(["python3", "-c", "import textwrap; print(textwrap.__file__)"])).trim(),
  );
}

function sample(folder: string, extension: string): Files {
  const paths = [...walk(folder, ({ name }) => name !== "site-packages")]
    .filter(({ isFile, name }) => isFile && name.endsWith(extension)).slice(0, TREE_FILES);
  return Object.fromEntries(
    paths.map((
      { path, relative },
    ) => [relative.replaceAll("node_modules", "packages"), Deno.readFileSync(path)]),
  );
}

function wrapTree(grammar: "python" | "javascript" | "go", files: Files): Promise<Row> {
  return withFolder(files, async (path) => {
    const { parsing, wrapping } = await medians(3, {
      parsing: () =>
        timed(async () => {
          for (const name of Object.keys(files)) {
            await readTree(grammar, Deno.readTextFileSync(join(path, name)), () => {});
          }
        }),
      wrapping: async () => {
        const seconds = await timed(async () => succeeded(await wrapFile({ path })));
        succeeded(await unwrap({ path }));
        return seconds;
      },
    });
    return ratioRow(
      `wrapping ${Object.keys(files).length} ${grammar} files`,
      "parsing them",
      wrapping,
      parsing,
      2,
    );
  });
}

/** Wraps the libraries that come with Python, npm and Go, with the syntax check and the writing. */
export async function measureWrapping(): Promise<Row[]> {
  const npm = join((await output(["npm", "root", "-g"])).trim(), "npm");
  const go = join((await output(["go", "env", "GOROOT"])).trim(), "src/crypto");
  return [
    await wrapTree("python", sample(await pythonLibrary(), ".py")),
    await wrapTree("javascript", sample(npm, ".js")),
    await wrapTree("go", { ...sample(go, ".go"), "go.mod": "module sample\n" }),
  ];
}

function inProject<T>(
  files: Files,
  use: (run: (...words: string[]) => Promise<number>, cwd: string) => Promise<T>,
): Promise<T> {
  const inside = Object.fromEntries(
    Object.entries(files).map(([name, text]) => [`project/${name}`, text]),
  );
  return withFolder(inside, async (top) => {
    const cwd = join(top, "project");
    const { denoDir } = JSON.parse(await output([Deno.execPath(), "info", "--json"]));
    const env = { XDG_CACHE_HOME: join(top, "cache"), DENO_DIR: denoDir };
    return await use(
      (...words) => timed(() => output([...TOOL, "run", ...words], { cwd, env })),
      cwd,
    );
  });
}

/** Our own share of a second run, in a large project. */
export async function measureRun(): Promise<Row[]> {
  const module = (n: number): string =>
    `export function f${n}(a) {\n  return a + ${n};\n}\n` +
    `export const g${n} = (b) => f${n}(b) * 2;\n`;
  const large = Array.from(
    { length: PROJECT_FILES },
    (_, n) => [`src/${n % 100}/m${n}.mjs`, module(n)],
  );
  const { again } = await inProject(Object.fromEntries(large), async (run) => {
    await run("--", "true");
    return await medians(3, { again: () => run("--", "true") });
  });
  return [
    {
      what: `a second \`run\`, ${PROJECT_FILES} files`,
      beside: "",
      costs: "",
      result: duration(again),
      target: "2 s",
      isMet: again <= 2,
    },
  ];
}
