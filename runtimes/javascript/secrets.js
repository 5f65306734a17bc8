import { create, detach, find, setting } from "./platform.js";

const lower = detach(String.prototype.toLowerCase);

/** @type {(name: string) => string} */
const squeeze = (name) => {
  let squeezed = "";
  for (let index = 0; index < name.length; index++) {
    if (name[index] !== "_" && name[index] !== "-") squeezed += name[index];
  }
  return lower(squeezed);
};

const askedWords = setting(SECRETS_VARIABLE);
const secretWords = (askedWords === "off" ? [] : askedWords ? askedWords.split(",") : SECRET_WORDS)
  .map((word) => squeeze(word.trim())).filter(Boolean);
/** @type {Record<string, boolean>} */
const verdicts = create(null);
let verdictRoom = 10000;

/** @type {(name: string) => boolean} */
export const isSecret = (name) => {
  // A key this long is cut before its value shows.
  if (name.length > LARGEST_VALUE_CHARACTERS) return false;
  if (name in verdicts) return verdicts[name];
  const squeezed = squeeze(name);
  let found = false;
  for (let index = 0; index < secretWords.length && !found; index++) {
    found = find(squeezed, secretWords[index]) >= 0;
  }
  if (verdictRoom-- > 0) verdicts[name] = found;
  return found;
};
