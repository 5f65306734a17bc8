import type { Language } from "../instrument/language.ts";

/** A kind of folder, known by its name, by a file in it, or by both. */
export interface FolderSign {
  name?: RegExp;
  holds?: string;
}

/** A folder of installed packages. The scratch copy links to it, unless it says otherwise. */
export interface DependencyFolder extends FolderSign {
  /** The build reads it only if it is a real folder. */
  isCopied?: boolean;
  /** A command that mentions one of these may change the folder, and gets a copy. */
  installers?: RegExp;
  /** Paths of the scripts in it that name their own folder in full. */
  scripts?: RegExp;
  /** It becomes a real folder of links, in which tools can keep caches. */
  opened?: { subfolders: RegExp; caches: RegExp };
  /** It is looked for above the project too, under this name. */
  alsoAbove?: string;
}

/** A confined command, and the folders that it may write. */
export interface ConfinedCommand {
  /** The program is given by its full path. */
  command: string[];
  env: Record<string, string>;
  /** The project's own. */
  cache: string;
  /** For all confined commands, so that each project need not fill it again. */
  sharedCache: string;
  temporary: string;
  network: boolean;
}

/** Where a command runs, and what it is meant to change. */
export interface CommandPlace {
  cwd: string;
  writable: string[];
  isConfined: boolean;
}

/** What the tool knows of a language without loading it, which keeps start-up short. */
export interface LanguageEntry {
  name: string;
  /** The first is that of a snippet. */
  extensions: string[];
  /** Other accepted names, each with its snippet's extension. */
  aliases?: Record<string, string>;
  /** Any one of these programs judges syntax; none is listed where the judge is built in. */
  judges: string[];
  /** Names of the files that decide where helpers go and how they are imported. */
  buildFiles?: RegExp;
  /** Names of other files on which the wrapping of a source depends. */
  alsoRead?: RegExp;
  /** Narrows those to the files that have such text. */
  alsoReadIfItHolds?: RegExp;
  dependencyFolders?: DependencyFolder[];
  /** Where builds put what they make. It stays in the scratch copy, so that they are incremental. */
  buildFolders?: FolderSign[];
  /** Names of what a build leaves beside the sources, apart from compiled code. */
  buildNotes?: RegExp;
  /** Sources that a build writes for itself, in a project with no .gitignore to say so. */
  generatedFolders?: FolderSign[];
  /** What tools keep for themselves, and is no part of anyone's work. */
  cacheFolders?: FolderSign[];
  /** The folder beside a source in which its compiled form is kept. */
  bytecodeFolder?: string;
  /** Other people's code under version control, as .gitignore patterns. */
  foreignPaths?: string[];
  /** Lines for a new draft's .gitignore. */
  draftIgnores?: string[];
  /** A new draft starts with the helper. */
  hasHelperInEveryDraft?: boolean;
  /** Variables that list folders to search. */
  searchPaths?: string[];
  /** Names of archives of built code, which a command may run without building. */
  archives?: RegExp;
  /** Why this command records nothing, if it cannot. */
  whyUnseen?(command: string[]): string | undefined;
  /** The command with what it needs in order to record. */
  adjustCommand?(command: string[], place: CommandPlace): string[];
  /** The first files of a project's cache, by relative path. */
  cacheFiles?(): Record<string, string>;
  /** Points the language's tools at folders that a confined command may write. */
  confinedVariables?(confined: ConfinedCommand): Record<string, string>;
  load(): Promise<{ language: Language }>;
}
