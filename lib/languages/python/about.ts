import { basename, dirname, join } from "node:path";
import { entryAt } from "../../system/files.ts";
import { entriesOf } from "../../system/surroundings.ts";
import { homeFolder } from "../../system/user_folders.ts";
import type { LanguageEntry } from "../about.ts";

const INSTALLERS =
  /\bpip[\d.]*\b.*\b(un)?install\b|\b(uv|poetry|pdm|pipenv|hatch|tox|nox|maturin|pip-sync|virtualenv)\b|-m venv\b|\bsetup\.py\b/;

/** Whether this is a plain `pip install` for a Python whose own folders are out of bounds. */
function installsForUser([program, ...args]: string[]): boolean {
  const isPip = /^pip[\d.]*$/.test(basename(program)) || args.slice(0, 2).join(" ") === "-m pip";
  return isPip && args.includes("install") && !entryAt(join(dirname(program), "../pyvenv.cfg")) &&
    !args.some((arg) => /^(-t$|--(target|prefix|root|python)\b)/.test(arg));
}

/** pip gets a user folder in the cache; the packages in the real one stay importable. */
function linksToUserPackages(): Record<string, string> {
  const installed = join(Deno.env.get("PYTHONUSERBASE") ?? join(homeFolder(), ".local"), "lib");
  return Object.fromEntries(
    entriesOf(installed).filter(({ name }) => name.startsWith("python")).map(({ name }) => [
      `python/lib/${name}/site-packages/user.pth`,
      `import site; site.addsitedir(${JSON.stringify(join(installed, name, "site-packages"))})\n`,
    ]),
  );
}

/** Python's files, folders and tools. */
export const about: LanguageEntry = {
  name: "python",
  extensions: [".py"],
  judges: ["python3", "python"],
  dependencyFolders: [
    { holds: "pyvenv.cfg", installers: INSTALLERS, scripts: /\/bin\/[^/]+$/ },
    { holds: "conda-meta" },
    { name: /^site-packages$/ },
  ],
  cacheFolders: [{ name: /^(__pycache__|\.(pytest|mypy|ruff)_cache|\.(tox|nox|hypothesis))$/ }],
  bytecodeFolder: "__pycache__",
  draftIgnores: ["__pycache__/", "*.pyc", ".pytest_cache/", ".venv/"],
  hasHelperInEveryDraft: true,
  whyUnseen: ([program, flag = ""]) =>
    /python/.test(program) && /^-[IES]+$/.test(flag)
      ? `with ${flag}, Python does not load the tracer. Leave it out, or use wrap_file.`
      : undefined,
  cacheFiles: linksToUserPackages,
  confinedVariables: ({ command, cache }) => ({
    PIP_CACHE_DIR: join(cache, "pip"),
    OUROBOROS_PYTHON_CACHE: join(cache, "python-code"),
    PYTHONUSERBASE: join(cache, "python"),
    // A system's guard on its own packages has nothing to protect from the project's cache.
    ...(installsForUser(command) && { PIP_USER: "1", PIP_BREAK_SYSTEM_PACKAGES: "1" }),
  }),
  load: () => import("./mod.ts"),
};
