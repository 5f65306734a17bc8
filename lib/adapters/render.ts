import { printable } from "../system/printable.ts";

type Fields = Record<string, unknown>;

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function cell(value: unknown): string {
  if (Array.isArray(value)) return value.map(cell).join(", ");
  return printable(isFields(value) ? JSON.stringify(value) : String(value ?? ""));
}

function table(rows: Fields[]): string[] {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cells = [columns, ...rows.map((row) => columns.map((column) => cell(row[column])))];
  const widths = columns.map((_, at) =>
    cells.reduce((most, row) => Math.max(most, row[at].length), 0)
  );
  return cells.map((row) => row.map((text, at) => text.padEnd(widths[at])).join("  ").trimEnd());
}

function block(value: unknown): string[] | undefined {
  if (isFields(value)) return renderFields(value).split("\n");
  if (Array.isArray(value)) return value.every(isFields) ? table(value) : value.map(cell);
  if (typeof value === "string" && value.includes("\n")) return value.split("\n").map(printable);
}

/** Lays out a reply for a terminal: a line for each value, a table for each list of records. */
export function renderFields(fields: Fields): string {
  return Object.entries(fields)
    .filter(([, value]) => value != null && !(Array.isArray(value) && value.length === 0))
    .map(([name, value]) => {
      const label = name.replaceAll("_", " ");
      const lines = block(value);
      return lines ? [`${label}:`, ...lines].join("\n  ") : `${label}: ${cell(value)}`;
    })
    .join("\n");
}
