// As much of JSR as `deno publish` and `deno run jsr:…` talk to, for one package, on loopback.
import { createHash } from "node:crypto";
import { globSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../deno.json" with { type: "json" };
import { callProgram } from "../../lib/system/programs.ts";

const { name, version, exports } = manifest;

function published(folder: string) {
  const paths = globSync("**/*", { cwd: folder })
    .filter((path) => Deno.statSync(join(folder, path)).isFile);
  return new Map(paths.map((path) => [`/${path}`, Deno.readFileSync(join(folder, path))]));
}

function describe(files: Map<string, Uint8Array>) {
  return Object.fromEntries([...files].map(([path, bytes]) => [path, {
    size: bytes.length,
    checksum: `sha256-${createHash("sha256").update(bytes).digest("hex")}`,
  }]));
}

/** Serves whatever is published to it, which it unpacks in `folder`. */
export function startRegistry(folder: string) {
  let files = new Map<string, Uint8Array<ArrayBuffer>>();
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const path = decodeURIComponent(new URL(request.url).pathname);
    if (request.method === "POST") {
      await callProgram("tar", ["-xz", "-C", folder], { input: await request.bytes() });
      files = published(folder);
      return Response.json({ id: "task", status: "success", error: null });
    }
    if (/^\/api\/scopes\/[^/]+\/packages\/[^/]+$/.test(path)) return Response.json({});
    if (path === `/${name}/meta.json`) return Response.json({ versions: { [version]: {} } });
    if (path === `/${name}/${version}_meta.json`) {
      return Response.json({ exports, manifest: describe(files) });
    }
    const file = files.get(path.replace(`/${name}/${version}`, ""));
    return file
      ? new Response(file)
      : Response.json({ code: "notFound", message: path }, { status: 404 });
  });
}
