/**
 * Defines the hidden global `__ouroboros`, only where it can record.
 * @param {(host: any, builtin: (name: string) => any) => unknown} createRecorder
 */
export function install(createRecorder) {
  const name = "__ouroboros", here = /** @type {any} */ (globalThis);
  if (here[name]) return;
  try {
    // Asked for by name at run time, so that a bundler sees nothing to resolve.
    const { getBuiltinModule, mainModule } = here.process;
    const load = getBuiltinModule || mainModule.require.bind(mainModule);
    // Jest gives each test file a global object, a `process` and timers of its own.
    const main = here.Deno ? here : load("vm").runInThisContext("globalThis");
    if (!main[name]) Object.defineProperty(main, name, { value: createRecorder(main, load) });
    if (main !== here) Object.defineProperty(here, name, { value: main[name], configurable: true });
  } catch {
    // A browser, or no permission: wrapped code runs and records nothing.
  }
}
