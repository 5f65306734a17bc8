// One failed test: its name, its assertion, and its last statements with their values.
import { clip } from "../../system/phrases.ts";
import { printable } from "../../system/printable.ts";
import type { TracedTest } from "../../trace/index/tests.ts";
import { annotateSource, asItStood } from "../../trace/query/annotated_source.ts";
import type { History } from "../../trace/query/suspects/history.ts";
import { type CallPrinter, showPlace } from "../call_text.ts";
import { Listing } from "../show/listing.ts";
import { linesOf } from "./output_lines.ts";

const NAMED_OTHERS = 3, MOST_MESSAGES = 2, NAME_WIDTH = 70;

/** The first words of a failure, which tell an exception of one type from another, or from an assertion. */
function kindOf({ failures, outcome }: TracedTest): string {
  const type = /^[\w.$]*(Error|Exception)\b/.exec(failures[0]?.message ?? "")?.[0] ?? "";
  return /assert|comparison|xunit/i.test(type) ? outcome : type || outcome;
}

/** Tests that fail in another way come first, with their message, since their cause may differ. */
function showOthers(told: TracedTest, others: TracedTest[]): string[] {
  const isOdd = (test: TracedTest): boolean => kindOf(test) !== kindOf(told);
  // The file, class or suite that they share is told once.
  const scope = /^.*(::| > )|^[\w.$]+\.(?=\w+($|[[(]))/.exec(told.name)?.[0] ?? "";
  return [...others.filter(isOdd), ...others.filter((test) => !isOdd(test))].slice(0, NAMED_OTHERS)
    .map((test) => {
      const message = isOdd(test) && linesOf(test.failures[0]?.message ?? test.outcome).join(" ");
      // Of a long name, the end is what tells it from others.
      const own = [...test.name.slice(test.name.startsWith(scope) ? scope.length : 0)];
      const name = printable(
        (own.length > NAME_WIDTH ? "…" : "") + own.slice(-NAME_WIDTH).join(""),
      );
      return message ? `${name} (but with ${clip(message, 100)})` : name;
    });
}

/** A failed test, told in as much detail as there is room for. */
export class FailedTest {
  readonly message: string[];
  readonly listing?: Listing;
  readonly #heading: string;

  /** `alike` are other tests that seem to fail for the same cause. */
  constructor(
    readonly printer: CallPrinter,
    readonly history: History,
    readonly alike: TracedTest[],
  ) {
    const { name, outcome, failures, number, ...own } = history.test.closest, [failure] = failures;
    const place = showPlace(failure?.file ? failure : own);
    const word = outcome === "unfinished" ? "UNFINISHED" : "FAILED";
    this.#heading = [word, number && printable(clip(name, 200)), place].filter(Boolean).join(" ");
    // A runner's advice on its own flags, and a stack, are of no use here.
    const messages = [...new Set(failures.map(({ message }) => message))];
    const lines = messages.slice(0, MOST_MESSAGES).flatMap((message) =>
      linesOf(message.replace(/^\s*stack:$[^]*/m, ""))
    );
    this.message = lines.filter((line) => !/\buse (-v|'-v+')|^\s+at .*:\d+\)?$/i.test(line));

    const { moment, line: failedLine, bearing } = history.atFailure ?? {};
    const callees = moment?.callees.map(({ call }) => call) ?? [];
    const source = moment && annotateSource(printer.trace, moment.call, callees);
    if (!source) return;
    const { lines: all, ...rest } = asItStood(source, failure.offset);
    // An assertion that something raises has the statements that should have indented below it.
    const depth = all.find(({ line }) => line === failedLine)!.text.search(/\S/);
    const end = all.findIndex(({ line, isStatement, text }) =>
      isStatement && line > failedLine! && text.search(/\S/) <= depth
    );
    const upToFailure = all.slice(0, end < 0 ? undefined : end)
      .filter(({ line, text }) => line <= failedLine! || text.search(/\S/) >= depth);
    const calling = upToFailure.filter(({ visits }) => visits[0]?.callees.length);
    const related = calling.filter(({ line }) => line < failedLine! && bearing!.has(line));
    this.listing = new Listing(
      { ...rest, lines: upToFailure },
      printer,
      new Set([failedLine!]),
      (related.length ? related : calling).slice(-2).map(({ line }) => line),
    );
  }

  render(messageLines: number, sourceLines: number, width: number): string[] {
    const { alike, message } = this, more = alike.length - NAMED_OTHERS;
    const others = showOthers(this.history.test.first, alike);
    return [
      this.#heading,
      ...message.slice(0, messageLines).map((line) => `  ${line}`),
      ...(messageLines < message.length ? ["  …"] : []),
      ...this.listing?.render(sourceLines, width) ?? [],
      ...(others.length
        ? [`Likewise: ${others.join(", ")}${more > 0 ? ` and ${more} more` : ""}`]
        : []),
    ];
  }
}
