/*! Ouroboros runtime helper. It records the calls of wrapped code; `ouroboros unwrap` removes it. */

// This text is valid as a script, as CommonJS, as an ES module and as TypeScript, so it neither
// imports nor exports. It defines one hidden global, `__ouroboros`, and only where it can record.
//
// The program may replace any built-in, so each is taken once, at load. No regular expression runs
// here, since that would change the program's `RegExp.$1`.

/**
 * @typedef {[ref: string, name: string, line: number, params: string[], traits?: string]} Row
 * @typedef {{ name: string, kind: string }} Shape
 * @typedef {{ secret: boolean, label?: { put(): void, size: number }, characters: number }} Key
 * @typedef {{ path: string, maxCalls: number, maxBytes: number, secrets: string[] }} Settings
 */

(function () {
  "use strict";

  const GLOBAL_NAME = "__ouroboros";
  const host = /** @type {any} */ (globalThis);
  if (host[GLOBAL_NAME]) return;

  try {
    // Asked for by name at run time, so that a bundler sees nothing to resolve.
    const { getBuiltinModule, mainModule } = host.process;
    /** @type {(name: string) => any} */
    const builtin = getBuiltinModule || mainModule.require.bind(mainModule);
    // Jest gives each test file a global object, a `process` and timers of its own.
    const main = host.Deno ? host : builtin("vm").runInThisContext("globalThis");
    if (!main[GLOBAL_NAME]) {
      const settings = readSettings(main.process, builtin("path"));
      if (!settings) return;
      const recorder = createRecorder(main.process, builtin, settings);
      Object.defineProperty(main, GLOBAL_NAME, { value: recorder });
    }
    if (main !== host) {
      Object.defineProperty(host, GLOBAL_NAME, { value: main[GLOBAL_NAME], configurable: true });
    }
  } catch {
    // A browser, or no permission: wrapped code runs and records nothing.
  }

  // ---- Settings

  /**
   * Whether Deno allows something without asking the user.
   * @param {object} permission
   * @returns {boolean}
   */
  function allowed(permission) {
    return !host.Deno || host.Deno.permissions.querySync(permission).state === "granted";
  }

  /**
   * @param {any} process
   * @param {typeof import("node:path")} paths
   * @returns {Settings | undefined} Nothing if the trace may not be written.
   */
  function readSettings(process, paths) {
    /** @type {(variable: string) => string | undefined} */
    const read = (variable) =>
      allowed({ name: "env", variable }) ? process.env[variable] : undefined;
    /** @type {(variable: string, usual: number) => number} */
    const limit = (variable, usual) => {
      const digits = read(variable) || "";
      const whole = digits && digits.split("").every((digit) => digit >= "0" && digit <= "9");
      return (whole ? Number(digits) : usual) || Infinity;
    };
    if (!allowed({ name: "env", variable: "OUROBOROS_DEBUG_INFO" })) return undefined;
    const path = paths.resolve(read("OUROBOROS_DEBUG_INFO") || "debug.info");
    if (!allowed({ name: "write", path })) return undefined;
    const words = read("OUROBOROS_SECRETS") ||
      "password,passwd,passphrase,secret,apikey,authorization,credential,privatekey,accesskey," +
        "accesstoken,authtoken,refreshtoken,sessiontoken";
    return {
      path,
      maxCalls: limit("OUROBOROS_MAX_CALLS", 0),
      maxBytes: limit("OUROBOROS_MAX_BYTES", 1073741824),
      secrets: words === "off" ? [] : words.split(",").map((word) => word.trim()),
    };
  }

  /**
   * The native object beneath Node's `fs`, or an empty one.
   * @param {any} process
   * @returns {{ _mockedBinding?: unknown }}
   */
  function fileBinding(process) {
    try {
      // With `--pending-deprecation` it has a wrapper of another name, which would print a warning.
      if (!host.Deno && process.binding.name === "binding") return process.binding("fs");
    } catch {
      // Node's permission model forbids it, to mock-fs as well.
    }
    return {};
  }

  /**
   * `method` as a function of its receiver, out of the program's reach.
   * @param {any} method
   * @returns {(receiver: unknown, ...rest: any[]) => any}
   */
  function detach(method) {
    return Function.prototype.call.bind(method);
  }

  /**
   * The getter of a built-in property, detached.
   * @param {object} prototype
   * @param {string} key
   */
  function detachGetter(prototype, key) {
    return detach((Object.getOwnPropertyDescriptor(prototype, key) || {}).get);
  }

  /**
   * @param {any} process
   * @param {(name: string) => any} builtin
   * @param {Settings} settings
   * @returns {(file: string, rows: Row[]) => (index: number, args?: unknown[]) => unknown}
   */
  function createRecorder(process, builtin, settings) {
    const { openSync, writeSync, fstatSync, constants } = builtin("fs");
    const { types } = builtin("util");
    const { isProxy, isPromise, isGeneratorObject, isNativeError, isTypedArray } = types;
    const { isMap, isSet, isDate, isRegExp, isBoxedPrimitive } = types;
    const { performance } = builtin("perf_hooks");
    const { URL } = builtin("url");
    const { keys, create, getPrototypeOf, getOwnPropertyDescriptor: describe } = Object;
    const { isArray } = Array, { floor, round } = Math, { toStringTag } = Symbol;
    const Words = Int32Array, Time = Date, toText = String;
    /** @type {() => number} */
    const now = performance.now.bind(performance);
    const onProcess = process.on.bind(process);
    const codeAt = detach(String.prototype.charCodeAt), slice = detach(String.prototype.slice);
    const lower = detach(String.prototype.toLowerCase), find = detach(String.prototype.indexOf);
    const inBase = detach(Number.prototype.toString), then = detach(Promise.prototype.then);
    const timeOf = detach(Date.prototype.getTime), isoText = detach(Date.prototype.toISOString);
    const mapGet = detach(Map.prototype.get), mapSet = detach(Map.prototype.set);
    const weakGet = detach(WeakMap.prototype.get), weakSet = detach(WeakMap.prototype.set);
    const mapEntries = detach(Map.prototype.entries), nextEntry = detach(new Map().entries().next);
    const setValues = detach(Set.prototype.values), nextValue = detach(new Set().values().next);
    const hasOwn = detach(Object.prototype.hasOwnProperty);
    const getterOf = detach(host.Object.prototype.__lookupGetter__);
    const getWord = detach(DataView.prototype.getInt32);
    const setWord = detach(DataView.prototype.setInt32);
    const typedLength = detachGetter(getPrototypeOf(Uint8Array.prototype), "length");
    const patternOf = detachGetter(RegExp.prototype, "source");
    const urlParts = ["protocol", "host", "pathname"].map((key) =>
      detachGetter(URL.prototype, key)
    );
    const patternFlags = ["global", "ignoreCase", "multiline", "dotAll", "unicode", "sticky"]
      .map((key) => detachGetter(RegExp.prototype, key));
    const unboxers = [String, Number, Boolean].map((box) => detach(box.prototype.valueOf));

    // ---- The record being built, as UTF-8 bytes of JSON

    const MAX_CHARACTERS = 200, MAX_ITEMS = 10, MAX_DEPTH = 5;
    /** Text stops here, which leaves room for the keys that close a record. */
    const MAX_TEXT_END = 3950;
    const ELLIPSIS = 0x2026, QUOTE = 34, BACKSLASH = 92, COMMA = 44, SPACE = 32;
    const OPEN_LIST = 91, CLOSE_LIST = 93, OPEN_FIELDS = 123, CLOSE_FIELDS = 125;
    const line = new Uint8Array(4096), lineView = new DataView(line.buffer);
    let end = 0;
    /** Characters that the present value may still show; below zero once it has been cut. */
    let room = 0;
    /** Where the last character began, so that a cut can put `…` in its place. */
    let lastStart = 0;

    /** @param {string} ascii JSON as it stands. */
    function raw(ascii) {
      let at = end;
      for (let index = 0; index < ascii.length; index++) line[at++] = codeAt(ascii, index);
      end = at;
    }

    /**
     * @param {number} whole Below 2^31.
     * @param {number} width
     */
    function digits(whole, width) {
      for (let at = end + width - 1, rest = whole | 0; at >= end; at--) {
        const higher = (rest / 10) | 0;
        line[at] = 48 + rest - higher * 10;
        rest = higher;
      }
      end += width;
    }

    /** @param {number} whole Not negative. */
    function integer(whole) {
      if (whole >= 1e9) return raw("" + whole);
      let width = 1;
      for (let bound = 10; bound <= whole; bound *= 10) width++;
      digits(whole, width);
    }

    /** @type {(unit: number) => string} */
    const unicodeEscape = (unit) => "\\u" + slice(inBase(0x10000 + unit, 16), 1);

    /** @param {number} code A code point, written as the inside of a JSON string. */
    function encode(code) {
      if (code < 32) return raw(unicodeEscape(code));
      if (code < 0x80) {
        if (code === QUOTE || code === BACKSLASH) line[end++] = BACKSLASH;
        line[end++] = code;
        return;
      }
      let following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
      line[end++] = (0xff80 >> following) | (code >> (6 * following));
      while (following-- > 0) line[end++] = 0x80 | ((code >> (6 * following)) & 63);
    }

    /** @param {number} code One character of a value, or the cut if it has no room. */
    function character(code) {
      if (room > 0 && end < MAX_TEXT_END) {
        room--;
        lastStart = end;
        encode(code);
      } else if (room >= 0) {
        if (room === 0) end = lastStart;
        encode(ELLIPSIS);
        room = -1;
      }
    }

    /**
     * @param {string} content
     * @param {boolean} [escaped] As in a string literal.
     */
    function text(content, escaped) {
      const length = content.length;
      let index = 0;
      if (length < room && end + length < MAX_TEXT_END) {
        let at = end;
        for (; index < length; index++) {
          const code = codeAt(content, index);
          if (code < 32 || code > 126 || code === QUOTE || code === BACKSLASH) break;
          line[at++] = code;
        }
        end = at;
        room -= index;
      }
      for (; index < length && room >= 0; index++) {
        const code = codeAt(content, index);
        if ((code & 0xf800) === 0xd800) {
          const low = codeAt(content, index + 1);
          if (code < 0xdc00 && (low & 0xfc00) === 0xdc00) {
            character(0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff));
            index++;
          } else text(unicodeEscape(code));
        } else if (!escaped) character(code);
        else if (code === 10) text("\\n");
        else if (code === 13) text("\\r");
        else if (code === 9) text("\\t");
        else if (code < 32) text(unicodeEscape(code));
        else {
          if (code === QUOTE || code === BACKSLASH) character(BACKSLASH);
          character(code);
        }
      }
    }

    /**
     * @param {string} content
     * @param {number} characters
     */
    function limitedText(content, characters) {
      room = characters;
      text(content);
    }

    /** Bytes that many records share, copied four at a time. */
    class Piece {
      /** @param {number} start The piece is what the record holds from here on. */
      constructor(start) {
        this.size = end - start;
        this.words = new Words((this.size + 3) >> 2);
        for (let at = 0; at < this.size; at += 4) {
          this.words[at >> 2] = getWord(lineView, start + at, true);
        }
      }

      put() {
        const { size, words } = this, start = end;
        for (let at = 0; at < size; at += 4) setWord(lineView, start + at, words[at >> 2], true);
        end = start + size;
      }
    }

    /** @param {() => void} write Called between records. */
    function prepared(write) {
      end = 0;
      write();
      return new Piece(0);
    }

    // ---- Secrets

    /** @type {(name: string) => string} */
    const squeeze = (name) => {
      let squeezed = "";
      for (let index = 0; index < name.length; index++) {
        if (name[index] !== "_" && name[index] !== "-") squeezed += name[index];
      }
      return lower(squeezed);
    };
    const secretWords = settings.secrets.map(squeeze).filter(Boolean);

    /** @type {(name: string) => boolean} */
    const isSecret = (name) => {
      // A key this long is cut before its value shows.
      if (name.length > MAX_CHARACTERS) return false;
      const squeezed = squeeze(name);
      for (let index = 0; index < secretWords.length; index++) {
        if (find(squeezed, secretWords[index]) >= 0) return true;
      }
      return false;
    };

    const MAX_KNOWN_KEYS = 10000, knownKeys = new Map();
    let knownKeyCount = 0;

    /** @type {(name: string) => Key} */
    const keyNamed = (name) => {
      let key = mapGet(knownKeys, name);
      if (key) return key;
      key = { secret: isSecret(name), label: undefined, characters: 0 };
      if (name.length <= MAX_CHARACTERS && knownKeyCount++ < MAX_KNOWN_KEYS) {
        mapSet(knownKeys, name, key);
      }
      return key;
    };

    // ---- Values, read without running a getter, a trap or a conversion

    const NOT_CAPTURED = "<not captured>", MASKED = "<masked>";
    const SEPARATOR = prepared(() => raw(", "));
    /** @type {Shape} */
    const BARE = { name: "", kind: "fields" };
    const shapes = new WeakMap();
    /** The first keys of objects so large that listing them at every call would be too slow. */
    const MANY_KEYS = 500, firstKeys = new WeakMap();
    /** @type {unknown[]} The objects round the present one. */
    const enclosing = [null, null, null, null, null];

    /**
     * A data property of an object or its prototypes.
     * @param {unknown} object
     * @param {string | symbol} key
     * @returns {unknown}
     */
    function stored(object, key) {
      for (let owner = object; owner && !isProxy(owner); owner = getPrototypeOf(owner)) {
        const property = describe(owner, key);
        if (property) return property.value;
      }
      return undefined;
    }

    /** @type {(object: unknown, key: string) => string} */
    const storedText = (object, key) => {
      const found = stored(object, key);
      return typeof found === "string" ? found : "";
    };

    /** @type {(object: object, prototype: object) => string} */
    const kindOf = (object, prototype) => {
      if (isTypedArray(object)) return "typed";
      if (isMap(object)) return "map";
      if (isSet(object)) return "set";
      if (isDate(object)) return "date";
      if (isRegExp(object)) return "pattern";
      if (isNativeError(object)) return "error";
      if (isBoxedPrimitive(object)) return "boxed";
      if (isGeneratorObject(object)) return "generator";
      if (prototype === URL.prototype) return "url";
      // The platform's classes have a tag, and keep their content out of sight.
      return stored(prototype, toStringTag) ? "tagged" : "fields";
    };

    /** @type {(object: object) => Shape} */
    const shapeOf = (object) => {
      const prototype = getPrototypeOf(object);
      if (prototype === null) return BARE;
      let shape = weakGet(shapes, prototype);
      if (!shape) {
        const name = storedText(stored(prototype, "constructor"), "name");
        const literal = name === "Object" || name === "Array";
        shape = { name: literal ? "" : name, kind: kindOf(object, prototype) };
        // A prototype is not of the kind of its siblings: `Number.prototype` is a boxed number.
        if (!hasOwn(object, "constructor")) weakSet(shapes, prototype, shape);
      }
      return shape;
    };

    /** @type {(error: object) => string} */
    const errorType = (error) => {
      const { name } = shapeOf(error);
      return name && name !== "Error" ? name : storedText(error, "name") || "Object";
    };

    /** @type {(value: unknown, depth: number) => void} */
    const show = (value, depth) => {
      if (typeof value === "number") {
        if (value > 0 && value < 1e9 && (value | 0) === value && room > 9 && end < MAX_TEXT_END) {
          const start = end;
          integer(value);
          room -= end - start;
        } else text(value === 0 && 1 / value < 0 ? "-0" : "" + value);
      } else if (typeof value === "string") {
        character(QUOTE);
        text(value, true);
        character(QUOTE);
      } else if (typeof value === "bigint") {
        // Decimal digits of a huge number take quadratic time.
        text(value < 1e300 && value > -1e300 ? value + "n" : "BigInt(…)");
      } else if (value === null || (typeof value !== "object" && typeof value !== "function")) {
        text(toText(value));
      } else if (isProxy(value)) text("Proxy {…}");
      else if (typeof value === "function") {
        text("[Function " + (storedText(value, "name") || "anonymous") + "]");
      } else if (room >= 0) showObject(value, depth);
    };

    /** @type {(object: object, depth: number) => void} */
    const showObject = (object, depth) => {
      for (let level = 0; level < depth; level++) {
        if (enclosing[level] === object) return text("<cycle>");
      }
      const { name, kind: usual } = shapeOf(object);
      // What `Object.create(Map.prototype)` makes is no map, so a tag settles nothing.
      const kind = usual === "tagged" ? kindOf(object, getPrototypeOf(object)) : usual;
      if (kind !== "fields" && showOpaque(object, name, kind)) return;
      const list = isArray(object) || kind === "typed";
      if (name) text(name + " ");
      character(list ? OPEN_LIST : OPEN_FIELDS);
      if (depth === MAX_DEPTH) character(ELLIPSIS);
      else {
        enclosing[depth] = object;
        try {
          if (list) showElements(/** @type {unknown[]} */ (object), kind === "typed", depth + 1);
          else if (kind === "map" || kind === "set") showMembers(object, kind === "map", depth + 1);
          else showFields(object, kind === "tagged", depth + 1);
        } catch {
          text(NOT_CAPTURED);
        }
        enclosing[depth] = null;
      }
      character(list ? CLOSE_LIST : CLOSE_FIELDS);
    };

    /**
     * Shows a built-in whose content is not in its properties; false for any other object.
     * @type {(object: object, name: string, kind: string) => boolean}
     */
    const showOpaque = (object, name, kind) => {
      try {
        if (kind === "date") text(`Date(${timeOf(object) > -Infinity ? isoText(object) : NaN})`);
        else if (kind === "pattern") {
          text("/" + patternOf(object) + "/");
          for (let index = 0; index < patternFlags.length; index++) {
            if (patternFlags[index](object)) text("gimsuy"[index]);
          }
        } else if (kind === "error") {
          text(errorType(object) + "(");
          show(storedText(object, "message"), 0);
          text(")");
        } else if (kind === "url") {
          // The user name, password and query are where secrets travel.
          text(`URL(${urlParts[0](object)}//${urlParts[1](object)}${urlParts[2](object)})`);
        } else if (kind === "boxed") {
          const content = unboxers[name === "String" ? 0 : name === "Number" ? 1 : 2](object);
          text(name + "(");
          show(content, 0);
          text(")");
        } else if (kind === "generator") text("Generator {…}");
        else return false;
      } catch {
        text(name + " {…}");
      }
      return true;
    };

    /**
     * Writes what stands before an item; false if the item is not to be shown.
     * @type {(index: number) => boolean}
     */
    const beginItem = (index) => {
      if (index > 0) {
        character(COMMA);
        character(SPACE);
      }
      if (index === MAX_ITEMS) character(ELLIPSIS);
      return index < MAX_ITEMS && room >= 0;
    };

    /** @type {(object: object, key: string, depth: number) => void} */
    const showProperty = (object, key, depth) => {
      const property = describe(object, key);
      if (property && "value" in property) show(property.value, depth);
      else text(NOT_CAPTURED);
    };

    /** @type {(list: unknown[], typed: boolean, depth: number) => void} */
    const showElements = (list, typed, depth) => {
      const length = typed ? typedLength(list) : list.length;
      for (let index = 0; index < length && beginItem(index); index++) {
        if (typed) show(list[index], depth);
        else if (!hasOwn(list, index)) text("<empty>");
        else if (getterOf(list, index)) text(NOT_CAPTURED);
        else show(list[index], depth);
      }
    };

    /** @type {(collection: object, keyed: boolean, depth: number) => void} */
    const showMembers = (collection, keyed, depth) => {
      const members = keyed ? mapEntries(collection) : setValues(collection);
      for (let index = 0;; index++) {
        const { done, value } = keyed ? nextEntry(members) : nextValue(members);
        if (done || !beginItem(index)) return;
        show(keyed ? value[0] : value, depth);
        if (!keyed) continue;
        text(" => ");
        if (typeof value[0] === "string" && keyNamed(value[0]).secret) text(MASKED);
        else show(value[1], depth);
      }
    };

    /** @type {(object: object) => string[]} */
    const keysToShow = (object) => {
      let names = weakGet(firstKeys, object);
      for (let index = 0; names && index <= MAX_ITEMS; index++) {
        if (!describe(object, names[index])) names = undefined;
      }
      if (names) return names;
      names = keys(object);
      if (names.length > MANY_KEYS) {
        names.length = MAX_ITEMS + 1;
        weakSet(firstKeys, object, names);
      }
      return names;
    };

    /** @type {(name: string, key: Key) => void} */
    const showLabel = (name, key) => {
      if (key.label && key.characters < room && end + key.label.size < MAX_TEXT_END) {
        room -= key.characters;
        return key.label.put();
      }
      const start = end, before = room;
      text(name, true);
      text(": ");
      if (room < 0 || knownKeyCount > MAX_KNOWN_KEYS) return;
      key.label = new Piece(start);
      key.characters = before - room;
    };

    /** @type {(object: object, tagged: boolean, depth: number) => void} */
    const showFields = (object, tagged, depth) => {
      const names = keysToShow(object);
      if (tagged && names.length === 0) character(ELLIPSIS);
      for (let index = 0; index < names.length && beginItem(index); index++) {
        const key = keyNamed(names[index]);
        showLabel(names[index], key);
        if (key.secret) text(MASKED);
        else showProperty(object, names[index], depth);
      }
    };

    /** @type {(value: unknown, secret: boolean) => void} */
    const showValue = (value, secret) => {
      room = MAX_CHARACTERS;
      if (secret) text(MASKED);
      else show(value, 0);
    };

    /** @type {(site: Site, args: unknown[]) => void} */
    const showArguments = (site, args) => {
      const { fixed, restStart } = site;
      const rest = /** @type {unknown[]} */ (site.variadic ? args[fixed] : undefined);
      const count = fixed + (rest && rest.length > restStart ? rest.length - restStart : 0);
      for (let index = 0; index < count; index++) {
        if (index > 0) SEPARATOR.put();
        if (index < fixed) showValue(args[index], site.secret[index]);
        else showValue(rest[index - fixed + restStart], site.secret[fixed]);
        if (end >= MAX_TEXT_END) return index + 1 < count ? character(ELLIPSIS) : undefined;
      }
    };

    // ---- The trace file

    const SIZE_CHECK_BYTES = 65536, COUNT_EVERY = 4096;
    const origin = performance.timeOrigin;
    const birth = floor((origin + now()) * 1000) % 36 ** 6;
    // A web worker of Deno's has no number, so it takes one from the clock.
    const thread = builtin("worker_threads").threadId || (host.WorkerGlobalScope ? birth : 0);
    // Made of the clock and the ids: `Math.random` may be seeded, and its sequence is the program's.
    const tag = inBase(birth, 36) +
      inBase(process.pid * 1024 + thread % 1024, 36);
    let descriptor = -1, unchecked = SIZE_CHECK_BYTES;
    /** No new call is recorded; calls already entered still end. */
    let stopped = false;
    /** The recorder is at work, so whatever wrapped code it reaches is not the program's call. */
    let busy = false;

    /** @param {any} error */
    function giveUp(error) {
      // An error without a code is a stack overflow: there is room again further up.
      if (!error.code && error.name === "RangeError") throw error;
      stopped = true;
    }

    const binding = fileBinding(process);

    /**
     * Runs `work` on the real disk. mock-fs diverts even the functions that were taken at load.
     * @param {() => void} work
     */
    function onDisk(work) {
      const mock = binding._mockedBinding;
      try {
        if (mock) binding._mockedBinding = undefined;
        work();
      } catch (error) {
        giveUp(error);
      } finally {
        if (mock) binding._mockedBinding = mock;
      }
    }

    const writeLine = () => writeSync(descriptor, line, 0, end);

    function flush() {
      line[end++] = 10;
      unchecked += end;
      onDisk(writeLine);
    }

    /** Opens the file if need be, and stops recording if it has reached its limit. */
    function checkFile() {
      const { O_WRONLY, O_APPEND, O_CREAT, O_NONBLOCK } = constants;
      if (descriptor < 0) {
        descriptor = openSync(settings.path, O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK, 0o666);
      }
      unchecked = 0;
      if (fstatSync(descriptor).size < settings.maxBytes) return;
      stopped = true;
      end = 0;
      raw(`{"p":"limit","pr":"${tag}","bytes":${settings.maxBytes}}`);
      flush();
    }

    /** Whether a record other than an `out` may be written. */
    function writable() {
      if (unchecked >= SIZE_CHECK_BYTES && !stopped) onDisk(checkFile);
      return !stopped;
    }

    // ---- Functions

    /** @type {Record<string, Site>} By reference, since a module may be loaded many times. */
    const sites = create(null);
    let exitHooked = false, exited = false;

    /** A wrapped function. */
    class Site {
      /**
       * @param {string} file
       * @param {Row} row
       */
      constructor(file, row) {
        const params = row[3], traits = row[4] || "";
        this.file = file;
        this.row = row;
        this.minimal = find(traits, "minimal") >= 0;
        this.generator = find(traits, "generator") >= 0;
        this.awaitsResult = !this.generator && find(traits, "async") >= 0;
        this.variadic = params.length > 0 && params[params.length - 1][0] === "*";
        this.fixed = params.length - (this.variadic ? 1 : 0);
        /** `arguments` holds the named ones too. */
        this.restStart = this.variadic && params[this.fixed] === "*arguments" ? this.fixed : 0;
        /** @type {boolean[]} */
        this.secret = [];
        for (let index = 0; index < params.length; index++) {
          // A destructured object is masked field by field.
          this.secret[index] = params[index][0] !== "{" && isSecret(params[index]);
        }
        this.name = prepared(() => {
          raw('","fn":"');
          limitedText(row[1], MAX_CHARACTERS);
        });
        this.beforeArguments = prepared(() => {
          raw(`","th":"${process.pid}.${thread}`);
          this.name.put();
          raw(`","f":"${row[0]}","a":"`);
        });
        this.announced = false;
        this.calls = 0;
        this.counted = 0;
      }

      announce() {
        const params = this.row[3];
        end = 0;
        raw('{"p":"fn","f":"' + this.row[0]);
        this.name.put();
        raw('","file":"');
        limitedText(this.file, 700);
        raw(`","line":${this.row[2]},"params":[`);
        for (let index = 0; index < params.length && end < MAX_TEXT_END; index++) {
          raw(index > 0 ? ',"' : '"');
          limitedText(params[index], MAX_CHARACTERS);
          raw('"');
        }
        raw(this.minimal ? '],"min":true}' : "]}");
        flush();
        this.announced = true;
      }

      writeCount() {
        if (!writable()) return;
        end = 0;
        raw('{"p":"count","pr":"' + tag);
        this.name.put();
        raw(`","f":"${this.row[0]}","n":${this.counted}${exited ? ',"end":true' : ""}}`);
        flush();
        if (exitHooked) return;
        exitHooked = true;
        onProcess("exit", writeFinalCounts);
        // `Deno.exit` does not tell `process`.
        if (host.Deno) host.addEventListener("unload", writeFinalCounts);
      }
    }

    function writeFinalCounts() {
      if (exited) return;
      exited = true;
      const refs = keys(sites);
      for (let index = 0; index < refs.length; index++) {
        if (sites[refs[index]].counted > 0) sites[refs[index]].writeCount();
      }
    }

    // ---- Calls

    const NO_ERROR = {}, UNSEEN_ERROR = {};
    const ID = prepared(() => raw(`Z","id":"${tag}-`));
    const PARENT = prepared(() => raw(`","pa":"${tag}-`));
    const OUT = prepared(() => raw(`{"p":"out","id":"${tag}-`));
    const ENTRY_END = prepared(() => raw('","k":""}'));
    const RESULT = prepared(() => raw('","r":"')), DURATION = prepared(() => raw('","d":'));
    let lastId = 0, stampedSecond = -1, stamp = OUT;
    /** @type {Call | null} The innermost call that is running. */
    let current = null;
    /** @type {Call | null} A suspended call that is about to start a generator. */
    let delegating = null;

    /** One call. Wrapped code sets `result`, `error` and `done`, and calls the methods. */
    class Call {
      /**
       * @param {Site} site
       * @param {unknown[] | undefined} args
       * @param {Call | null} parent
       */
      constructor(site, args, parent) {
        this.site = site;
        this.args = args;
        /** The caller, until the entry is written. */
        this.parent = parent;
        /** What was running when this call last began or resumed. */
        this.outer = current;
        this.running = true;
        /** 0 until the entry is written. */
        this.id = 0;
        this.started = now();
        /** Set on a counted call that has ended, if a call beneath it may yet bring it to light. */
        this.ended = -1;
        this.outlived = false;
        /** It is in the part of a constructor that no `try` may surround. */
        this.unguarded = false;
        /** @type {unknown} */
        this.result = undefined;
        /** @type {unknown} */
        this.error = NO_ERROR;
      }

      /** @param {unknown} result */
      keep(result) {
        return this.result = result;
      }

      /** @param {unknown} value What is awaited or yielded. */
      pause(value) {
        delegating = null;
        if (!this.running) return value;
        this.running = false;
        current = this.outer;
        this.outer = null;
        markOutlived(this.parent);
        return value;
      }

      /** @param {unknown} iterable Of `yield*` or `for await`. */
      delegate(iterable) {
        this.pause(iterable);
        if (isGeneratorObject(iterable)) delegating = this;
        return iterable;
      }

      /** @param {unknown} value What came back. */
      resume(value) {
        delegating = null;
        if (this.running) return value;
        this.running = true;
        this.outer = current;
        current = this;
        return value;
      }

      /** @param {boolean} _ */
      set done(_) {
        try {
          leave(this);
        } catch {
          // The stack overflowed. The call stays open, and its caller's end closes it.
        }
        busy = false;
      }
    }

    /** @param {Call | null} caller */
    function markOutlived(caller) {
      for (let call = caller; call && !call.outlived; call = call.parent) call.outlived = true;
    }

    /**
     * @param {Call} call
     * @param {boolean} late
     */
    function writeEntry(call, late) {
      const { site, parent } = call;
      if (!writable()) return;
      if (!site.announced) site.announce();
      const time = origin + call.started, second = floor(time / 1000);
      if (second !== stampedSecond) {
        const date = slice(isoText(new Time(second * 1000)), 0, 20);
        stamp = prepared(() => raw('{"p":"in","t":"' + date));
        stampedSecond = second;
      }
      end = 0;
      stamp.put();
      digits((time - second * 1000) * 1000, 6);
      ID.put();
      integer(++lastId);
      if (parent && parent.id) {
        PARENT.put();
        integer(parent.id);
      }
      site.beforeArguments.put();
      if (call.args) showArguments(site, call.args);
      if (late) raw('","k":"","late":true}');
      else ENTRY_END.put();
      flush();
      call.id = lastId;
      call.args = undefined;
      call.parent = null;
    }

    /** @param {Call | null} innermost Written late, after those of its callers that were counted. */
    function writeLate(innermost) {
      const chain = [];
      for (let call = innermost; call && !call.id; call = call.parent) chain[chain.length] = call;
      for (let index = chain.length - 1; index >= 0; index--) {
        const call = chain[index];
        writeEntry(call, true);
        if (call.id && call.ended >= 0) writeExit(call, call.ended);
      }
    }

    /** @type {(error: any, minimal: boolean) => void} */
    const showError = (error, minimal) => {
      room = MAX_CHARACTERS;
      if (error === UNSEEN_ERROR) return text(NOT_CAPTURED);
      const object = typeof error === "object" && error !== null && !isProxy(error);
      text(object ? errorType(error) : error === null ? "null" : typeof error);
      if (minimal) return;
      let message;
      try {
        if (object) message = error.message;
      } catch {
        message = NOT_CAPTURED;
      }
      text(": ");
      if (typeof message === "string") text(message);
      else show(error, 0);
    };

    /**
     * @param {Call} call
     * @param {number} time
     */
    function writeExit(call, time) {
      const { site } = call;
      end = 0;
      OUT.put();
      integer(call.id);
      site.name.put();
      if (call.error !== NO_ERROR) {
        raw('","x":"');
        showError(call.error, site.minimal);
      } else {
        RESULT.put();
        // A generator that was closed from outside returns a value that its body never sees.
        const closed = site.generator && !call.running && call.result === undefined;
        if (!site.minimal) closed ? raw(NOT_CAPTURED) : showValue(call.result, false);
      }
      DURATION.put();
      const nanos = round((time - call.started) * 1e6), seconds = floor(nanos / 1e9);
      integer(seconds);
      line[end++] = 46;
      digits(nanos - seconds * 1e9, 9);
      line[end++] = CLOSE_FIELDS;
      flush();
    }

    /** @param {Call} call Its outcome is known. */
    function finish(call) {
      if (call.id || call.error !== NO_ERROR) {
        const time = now();
        busy = true;
        if (!call.id) writeLate(call);
        if (call.id) writeExit(call, time);
        busy = false;
      } else if (call.outlived) call.ended = now();
    }

    /**
     * Whether watching a value is invisible: `then` on a subclass would run its constructor.
     * @type {(value: any) => boolean}
     */
    const isPlainPromise = (value) =>
      typeof value === "object" && isPromise(value) && !describe(value, "constructor") &&
      shapeOf(value).name === "Promise" &&
      getPrototypeOf(getPrototypeOf(getPrototypeOf(value))) === null;

    /** @param {Call} call An async function that returned a promise, which it handles itself. */
    function finishWhenSettled(call) {
      /** @type {(outcome: "result" | "error") => (value: unknown) => void} */
      const settle = (outcome) => (value) => {
        call[outcome] = value;
        try {
          finish(call);
        } catch {
          busy = false;
        }
      };
      markOutlived(call.parent);
      then(call.result, settle("result"), settle("error"));
    }

    /** @param {Call} call Ends the calls inside it whose own end could not be recorded. */
    function closeAbandoned(call) {
      let found = current;
      while (found && found !== call) found = found.outer;
      while (found && current && current !== call) {
        if (current.unguarded) current.error = UNSEEN_ERROR;
        finish(current);
        current = current.outer;
      }
    }

    /** @param {Call} call */
    function leave(call) {
      delegating = null;
      if (call.running && current !== call) closeAbandoned(call);
      const failed = call.error !== NO_ERROR;
      if (!failed && call.site.awaitsResult && isPlainPromise(call.result)) finishWhenSettled(call);
      else finish(call);
      if (!call.running) return;
      current = call.outer;
      call.outer = null;
      if (failed && current && current.unguarded) {
        current.error = call.error;
        leave(current);
      }
    }

    /** @param {Call} call Past its function's limit. */
    function count(call) {
      const { site } = call;
      const milestone = ++site.counted % COUNT_EVERY === 0;
      if (!milestone && site.counted > 1 && !exited) return;
      site.writeCount();
      if (milestone) writeLate(call.parent);
    }

    /**
     * @param {Site} site
     * @param {unknown[] | undefined} args
     */
    function enter(site, args) {
      const call = new Call(site, args, site.generator && delegating || current);
      delegating = null;
      if (site.calls >= settings.maxCalls) count(call);
      else {
        if (call.parent && !call.parent.id) writeLate(call.parent);
        writeEntry(call, false);
        site.calls++;
        call.started = now();
      }
      return current = call;
    }

    return (file, rows) => {
      /** @type {Site[]} */
      const own = [];
      for (let index = 0; index < rows.length; index++) own[index] = sites[rows[index][0]];
      return (index, args) => {
        if (busy || stopped) return undefined;
        busy = true;
        let call;
        try {
          const row = rows[index];
          if (!own[index]) own[index] = sites[row[0]] = sites[row[0]] || new Site(file, row);
          call = enter(own[index], args);
        } catch {
          // The stack overflowed, and the program is about to find that out for itself.
        }
        busy = false;
        return call;
      };
    };
  }
})();
