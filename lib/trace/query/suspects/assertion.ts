// Which statements of a test bear on the one that failed, judged by the variables that they name.
import type { FunctionSource } from "../../index/details.ts";

const STRINGS = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const NAME = /(?<![.\w$])[A-Za-z_$][\w$]*/g;
/** Its group is the names before the sign, without a keyword or a type. */
const ASSIGNMENT = /^[^=(]*?((?:[\w$]+, *)*[\w$]+) *:?=(?![=>])/;
const GUARD = /^\s*(\} else )?if\b/;
const LONGEST_STATEMENT = 2000;

interface Statement {
  lines: number[];
  text: string;
}

/** Those that begin at or before a line, the latest first. */
function statementsUpTo({ lines, statements }: FunctionSource, last: number): Statement[] {
  const found: Statement[] = [];
  for (const [line, text] of lines) {
    if (statements.has(line) && line > last) break;
    if (statements.has(line)) found.push({ lines: [], text: "" });
    const statement = found.at(-1);
    statement?.lines.push(line);
    if (statement && statement.text.length < LONGEST_STATEMENT) {
      statement.text += `${text.slice(0, LONGEST_STATEMENT).replace(STRINGS, "")}\n`;
    }
  }
  return found.reverse();
}

function namesIn(code: string): string[] {
  return code.match(NAME) ?? [];
}

function assignedBy({ text }: Statement): string[] {
  return namesIn(ASSIGNMENT.exec(text.slice(0, 200))?.[1] ?? "").filter((name) => name !== "_");
}

/** The lines of the failed statement, its `if`, and the statements that set or use their variables. */
export function linesBearingOn(source: FunctionSource, line: number): Set<number> {
  const all = statementsUpTo(source, line), variables = new Set(all.flatMap(assignedBy));
  const own = all.slice(0, GUARD.test(all[1]?.text ?? "") ? 2 : 1);
  const wanted = new Set(own.flatMap(({ text }) => namesIn(text))).intersection(variables);
  const bearing = all.filter((statement) => {
    const names = namesIn(statement.text).filter((name) => variables.has(name));
    if (assignedBy(statement).some((name) => wanted.has(name))) {
      for (const name of names) wanted.add(name);
    }
    return own.includes(statement) || names.some((name) => wanted.has(name));
  });
  return new Set(bearing.flatMap(({ lines }) => lines));
}
