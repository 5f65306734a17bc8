import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import type { ReportData } from "./data.ts";
import body from "./page/body.html" with { type: "text" };
import address from "./page/address.js" with { type: "text" };
import cause from "./page/cause.js" with { type: "text" };
import details from "./page/details.js" with { type: "text" };
import elements from "./page/elements.js" with { type: "text" };
import exceptions from "./page/exceptions.js" with { type: "text" };
import functions from "./page/functions.js" with { type: "text" };
import main from "./page/main.js" with { type: "text" };
import model from "./page/model.js" with { type: "text" };
import overview from "./page/overview.js" with { type: "text" };
import painter from "./page/painter.js" with { type: "text" };
import rows from "./page/rows.js" with { type: "text" };
import source from "./page/source.js" with { type: "text" };
import timeline from "./page/timeline.js" with { type: "text" };
import tree from "./page/tree.js" with { type: "text" };
import baseStyles from "./page/styles/base.css" with { type: "text" };
import listsStyles from "./page/styles/lists.css" with { type: "text" };
import overviewStyles from "./page/styles/overview.css" with { type: "text" };
import sourceStyles from "./page/styles/source.css" with { type: "text" };

/** Data up to this size stays plain text, which can be searched in the file. */
const MOST_PLAIN_BYTES = 16e6;

/** The page's modules become one, so each follows those it imports, and their names are shared. */
const MODULES = [
  elements,
  model,
  address,
  overview,
  cause,
  source,
  details,
  exceptions,
  functions,
  rows,
  tree,
  painter,
  timeline,
  main,
];
const STYLES = [baseStyles, overviewStyles, listsStyles, sourceStyles];

/** The whole page. Recorded text is only in a data block, where no `<` is left to end it. */
export function pageOf(data: ReportData): string {
  const script = asParsed(MODULES.join("\n")).replace(/^import [^;]+;$/gm, "");
  const style = asParsed(STYLES.join("\n"));
  const json = Buffer.from(JSON.stringify(data).replaceAll("<", "\\u003c"));
  const [type, content] = json.length <= MOST_PLAIN_BYTES
    ? ["application/json", json.toString()]
    : ["application/gzip", gzipSync(json).toString("base64")];
  const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; ` +
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Ouroboros report</title>
<style>${style}</style>
</head>
<body>
${body}<script id="data" type="${type}">${content}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}

/** A browser hashes the text after it has turned a checkout's CRLF into LF. */
function asParsed(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
