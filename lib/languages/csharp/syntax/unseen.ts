/** The head of a method, constructor or local function, in code that the grammar did not read. */
export const HEAD: RegExp = new RegExp(
  [
    /(?<=[\w>\]?*)]\s+(?:\w+\.)*)(?<!\b(?:new|else|is|and|or|not|case|when|class|struct|record|await)\s+(?:\w+\.)*)/,
    /(?!(?:if|for|foreach|while|switch|catch|using|lock|fixed|when|async|static|delegate|return|new|is|and|or|not|var|extension)\b)/,
    /(?<name>\w+)\s*(?:<[^<>();]*>\s*)?\((?:[^();{}]|\([^();{}]*\))*\)/,
    /\s*(?:(?:where\b|:\s*(?:base|this)\b)[^;{}]*?)?(?:\{|=>)/,
  ].map(({ source }) => source).join(""),
  "g",
);
