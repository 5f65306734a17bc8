// `toString` gives a function's text as its author wrote it.

const MARK = /( ?)\/\*<(?:ouro-min|ouro|o)(_?)(?::([\w%]+))?\*\/[^]*?(?:\/\*[0-9a-z]{3}>\*\/|$)/g;
/** A compiler that reprints the text spaces this out, and may move the marks. */
const AS_WRAPPED = /\b(__call_*)=typeof /;
const restored = new WeakSet();

/** @type {(wrapped: string) => string} */
function plainText(wrapped) {
  const record = AS_WRAPPED.exec(wrapped)?.[1];
  if (!record) return wrapped;
  const plain = wrapped.replace(
    MARK,
    (_, space, isOurSpace, token = "") =>
      (isOurSpace ? "" : space) + unescape(token.replaceAll("%", "%u")),
  );
  return plain.includes(record) ? wrapped : plain;
}

/** @param {Function} sample A function of the realm. */
export function restoreFunctionText(sample) {
  const prototype = Object.getPrototypeOf(sample), original = prototype.toString;
  if (restored.has(prototype)) return;
  restored.add(prototype);
  const { toString } = {
    /** @returns {string} */
    toString() {
      return plainText(Reflect.apply(original, this === toString ? original : this, []));
    },
  };
  prototype.toString = Object.setPrototypeOf(toString, prototype);
}
