/** How files that compilers and linkers make begin. */
const SIGNATURES: [start: string, kind: string][] = [
  ["\x7fELF", "an ELF executable or object"],
  ["!<arch>\n", "a static library"],
  ["\xcf\xfa\xed\xfe", "a Mach-O executable or object"],
  ["\xca\xfe\xba\xbe", "a class file or universal binary"],
  ["MZ\x90\0", "a Windows executable"],
  ["\0asm", "a WebAssembly module"],
  ["FOR1", "a BEAM module"],
  ["BC\xc0\xde", "LLVM bitcode"],
];

/** The first bytes of a file, one to a character; none if it cannot be read. */
export function startOf(path: string, length: number): string {
  let file: Deno.FsFile | undefined;
  try {
    const bytes = new Uint8Array(length);
    file = Deno.openSync(path);
    return String.fromCharCode(...bytes.subarray(0, file.readSync(bytes) ?? 0));
  } catch {
    return "";
  } finally {
    file?.close();
  }
}

/** What kind of compiled code a file is, if it is any. */
export function compiledKind(path: string): string | undefined {
  const start = startOf(path, 8);
  return SIGNATURES.find(([signature]) => start.startsWith(signature))?.[1];
}
