import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import {
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";
import { refusals } from "../refusal.ts";
import { writeAtomically } from "../system/files.ts";
import { within } from "../system/time_limit.ts";
import type { ClangProgram } from "./programs.ts";
import { readByteText, withSameColumns } from "./source_text.ts";
import type { Tree } from "./tree.ts";

const ANSWER_SECONDS = 120;

/** clangd keeps a syntax tree for each open file. */
const MOST_OPEN_FILES = 16;

const CAPABILITIES = {
  window: { workDoneProgress: true },
  textDocument: {
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    hover: { contentFormat: ["plaintext"] },
    references: { container: true },
  },
};

/** One clangd process, serving one tree. */
export class Clangd {
  isAlive = true;
  readonly program: ClangProgram;
  readonly tree: Tree;
  readonly #child: Deno.ChildProcess;
  readonly #connection: MessageConnection;
  readonly #open = new Set<string>();
  readonly #indexed: Promise<void>;

  /** `folder` gets our own copy of the compile commands, and so clangd's index: none goes in the tree. */
  constructor(program: ClangProgram, tree: Tree, folder: string) {
    this.program = program;
    this.tree = tree;
    const commands = tree.units
      .map((file) => ({
        directory: tree.root,
        file,
        arguments: [...tree.argumentsFor(file), file],
      }));
    writeAtomically(join(folder, "compile_commands.json"), JSON.stringify(commands));
    this.#child = new Deno.Command(program.path, {
      args: [
        `--compile-commands-dir=${folder}`,
        "--background-index",
        "--clang-tidy=false",
        "--enable-config=false",
        "--limit-results=0",
        "--offset-encoding=utf-8",
        "--pch-storage=memory",
        ...(program.version >= 14 ? ["--limit-references=0"] : []),
        // By default indexing gets no CPU at all on a busy machine.
        ...(program.version >= 15 ? ["--background-index-priority=normal"] : []),
      ],
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    }).spawn();
    this.#connection = createMessageConnection(
      new StreamMessageReader(Readable.fromWeb(this.#child.stdout as never)),
      new StreamMessageWriter(Writable.fromWeb(this.#child.stdin)),
    );
    this.#connection.onRequest("window/workDoneProgress/create", () => null);
    this.#indexed = new Promise((done) => {
      this.#connection.onUnhandledProgress(({ value }) => value.kind === "end" && done());
      this.#child.status.then(() => {
        this.isAlive = false;
        this.#connection.dispose();
        done();
      });
    });
    this.#connection.listen();
  }

  /** Shakes hands, and sets the indexing off, which takes an open file. */
  async start(): Promise<void> {
    const rootUri = pathToFileURL(this.tree.root).href;
    await this.ask("initialize", { processId: Deno.pid, rootUri, capabilities: CAPABILITIES });
    await this.#connection.sendNotification("initialized", {});
    await this.document(this.tree.units[0]);
  }

  /** Whether the whole tree is indexed within `seconds`. */
  async isIndexed(seconds: number): Promise<boolean> {
    return await within(seconds, this.#indexed) !== undefined && this.isAlive;
  }

  /** Opens a file, and gives the parameter that names it in requests. */
  async document(path: string): Promise<{ textDocument: { uri: string } }> {
    const uri = pathToFileURL(path).href;
    if (!this.#open.delete(uri)) {
      // clangd misreads a directive behind a comment where its preamble ends, and ours stands there.
      const text = withSameColumns(readByteText(path)).replaceAll("/*<o*/#", "      #");
      const textDocument = { uri, languageId: "cpp", version: 1, text };
      await this.#connection.sendNotification("textDocument/didOpen", { textDocument });
    }
    this.#open.add(uri);
    if (this.#open.size > MOST_OPEN_FILES) {
      const [oldest] = this.#open;
      this.#open.delete(oldest);
      await this.#connection.sendNotification("textDocument/didClose", {
        textDocument: { uri: oldest },
      });
    }
    return { textDocument: { uri } };
  }

  /** Sends a request. */
  async ask<T>(method: string, params: object): Promise<T> {
    const answer = await within(ANSWER_SECONDS, this.#connection.sendRequest<T>(method, params));
    if (answer) return answer.value;
    await this.stop();
    throw refusals.clangdSilent(ANSWER_SECONDS);
  }

  /** An idle clangd does not keep a program that uses the library from ending. */
  setBusy(isBusy: boolean): void {
    if (isBusy) this.#child.ref();
    else this.#child.unref();
  }

  /** Ends the process. It also ends by itself when its input closes, as it does if we are killed. */
  async stop(): Promise<void> {
    this.setBusy(true);
    try {
      if (this.isAlive) this.#child.kill("SIGKILL");
    } catch { /* It has just died by itself. */ }
    await this.#child.status;
  }
}
