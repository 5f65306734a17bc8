import type { Node } from "web-tree-sitter";
import type { GrammarName } from "../../grammars/load.ts";
import type { Searches } from "../system/searches.ts";
import type { Capture, CapturePlan } from "./capture.ts";

/** A source text, and where it lives. */
export interface SourceText {
  /** Without a byte order mark. Offsets everywhere are UTF-16 units of this text. */
  text: string;
  /** `Buffer.from(text, encoding)` gives the bytes; `latin1` carries any 8-bit encoding. */
  encoding: "utf8" | "latin1";
  /** In lower case, with the dot. */
  extension: string;
  /** Absolute; absent for a snippet. What is on disk there may differ from `text`, or be missing. */
  path?: string;
  /** The file's name in the trace; empty for a snippet. */
  label: string;
  /** The draft, `run` copy or git repository round the file. No helper goes above it. */
  root?: string;
}

/** All that the instrumenter is given: a text, facts about its project, and what to record. */
export interface Source<Facts = unknown> extends SourceText {
  facts: Facts;
  plan: CapturePlan;
}

/** A source with its syntax tree. Nodes are valid only during the call that receives them. */
export interface ParsedSource<Facts = unknown> extends Source<Facts> {
  tree: Node;
}

/** A function that has a body. */
export interface Site {
  /** Qualified, as it appears in the trace. */
  name: string;
  kind: "function" | "method" | "constructor";
  /** Of the name, from 1. */
  line: number;
  /** As in the trace's `fn` record. */
  params: string[];
  /** Holds the site's entry edit, ends included. The narrowest scope round an entry owns it. */
  scope: [start: number, end: number];
  /** Why the function cannot be wrapped safely. */
  skip?: string;
  /** A lambda or the like, named by where it stands. Only a disposable plan sees it. */
  isAnonymous?: boolean;
  /** Where it ends, if not at the end of `scope`. */
  lastLine?: number;
  /** The lines whose running a capture with `flow` records. Only a disposable plan needs them. */
  statementLines?: number[];
  /** Why it can have no line probes, though it has statements. */
  whyNoLines?: string;
}

/** A site to wrap. */
export interface Chosen<S extends Site = Site> {
  site: S;
  capture: Capture;
  /** The `f` of its records. */
  ref: string;
}

/** Text to put in at an offset of the plain source. Edits at one offset keep their order. */
export interface Edit {
  at: number;
  /** ASCII, apart from names copied from the source. */
  text: string;
  /** The length of a token that `text` stands in for; the mark keeps the token. */
  remove?: number;
  /** Set on exactly one edit of each wrapped site. */
  entry?: Capture;
}

/** An edit, found again in a wrapped text. */
export interface Mark {
  start: number;
  end: number;
  /** What stood there in the plain source. */
  original: string;
  entry?: Capture;
  /** False if a formatter or a person may have been at it; unwrapping must then prove itself. */
  intact: boolean;
}

/** How a language's edits are told from the user's own text. This is a stored format. */
export interface Marks<M extends Mark = Mark> {
  /** The text that stands for `edit` in `plain`. */
  enclose(edit: Edit, plain: string): string;
  /**
   * The marks of `text` in order, leaving out any that start where `quoted` holds. It is called on
   * every file, so it is quick when there are none. Throws a `Refusal` if they cannot be paired.
   */
  find(text: string, quoted: (offset: number) => boolean): M[];
}

/** What the language's own parser says of a source. */
export type Verdict =
  | { kind: "valid" }
  | { kind: "broken"; line: number; cause: string }
  | { kind: "unjudged"; why: string };

/** A line of the plain source at which the wrapped one stopped building. */
export interface Fault {
  line: number;
  cause: string;
}

/** A file that wrapped code needs beside it. */
export interface Helper {
  /** Absolute. The file's name, or its folder's, starts with `ouroboros_runtime` or `OuroborosRuntime`. */
  path: string;
  /** Has the words `Ouroboros runtime helper` in its first 300 characters. */
  text: string;
  /** Every source that could use it lies below this folder. */
  serves: string;
}

/** A function that records its calls under `run`. */
export interface PlannedFunction extends Pick<Site, "statementLines" | "isAnonymous"> {
  name: string;
  line: number;
  lastLine: number;
  ref: string;
  capture: Capture;
}

/** An installed dependency that is recorded too, from a copy. */
export interface Package {
  /** As the user named it. */
  name: string;
  /** The installed folder or file, which nothing may change. */
  installedAt: string;
  /** Where its wrapped copy goes, relative to the project's copy. */
  label: string;
}

/** A command about to be traced by `run`, in a copy of the project. */
export interface PlannedRun {
  /** The user's folder, which nothing may change. */
  project: string;
  /** The copy, as the tool sees it. */
  copy: string;
  /** The copy, as the command sees it: `project` where it can be mounted there, else `copy`. */
  visibleAt: string;
  /** A folder of this language's own outside the copy, kept between runs; the command can read it. */
  supportFolder: string;
  /** This language's wrapped files. */
  files: { label: string; functions: PlannedFunction[] }[];
  packages: Package[];
  environment: Record<string, string>;
  command?: string[];
  /** The trace's path, as the command sees it. */
  trace: string;
  /** The only tests that have to run, where the runner can be told so. */
  onlyTests?: string[];
}

/** All that the tool knows about one language. */
export interface Language<S extends Site = Site, Facts = unknown> {
  /** What the pure methods need to know of the files round a source. */
  gatherFacts?(source: SourceText, searches: Searches): Facts;
  grammar(source: SourceText): GrammarName;
  /** What the grammar should see instead of `source.text`, with every offset the same. */
  textToParse?(source: SourceText): string;
  /** Every function with a body, in source order, the skipped ones too. No I/O. */
  locate(source: ParsedSource<Facts>): S[];
  /** The edits that wrap `chosen`, imports and tables included. */
  edits(source: ParsedSource<Facts>, chosen: Chosen<S>[]): Edit[];
  /** Under a disposable plan `edits` is asked of every source, with `chosen` empty if need be. */
  editsEverySource?: boolean;
  marks: Marks;
  /** One verdict a source, in order. It gets many at once, so that one process can serve them. */
  judge(sources: Source<Facts>[]): Promise<Verdict[]>;
  /** Whether a grammar error is reason enough to refuse a file that nobody could judge. */
  grammarIsReliable: boolean;
  /** What wrapping broke. The functions at those lines are left out, and it is asked again. */
  verify?(plain: Source<Facts>, wrapped: string): Promise<Fault[]>;
  /** What a wrapped source needs, the main helper first. The source has a path. */
  helpers(source: Source<Facts>): Helper[];
  /** Variables that the command needs in order to run from the copy. */
  prepareRun?(run: PlannedRun): Promise<Record<string, string>>;
  /** Records to add once the command has ended, such as tests that only a runner's log tells of. */
  finishRun?(run: PlannedRun): Promise<object[]>;
  /** The dependency of this name, if the project has it installed as source. */
  findPackage?(
    name: string,
    run: Pick<PlannedRun, "project" | "environment" | "command">,
  ): Promise<Package | undefined>;
}
