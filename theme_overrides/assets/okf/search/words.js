// Cuts a query into words as site/search/words.py cuts pages, and puts a page's words together again.

const SEAM = "`~";
export const END = "~`~`";

const UNSPACED =
  "\u0e01-\u0e4e\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff\u{20000}-\u{323af}";
const RUN = new RegExp(`[${UNSPACED}]+`, "gu");
const PAIR = new RegExp(`^[${UNSPACED}]{2}$`, "u");
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const WORD = /(?:[\p{L}\p{N}\p{M}_]|['’](?=\p{L})|[.,](?<=\d.)(?=\d))+/gu;

/** Whether a word is in a script that has no spaces, such as Chinese. */
export const isUnspaced = (word) => STARTS_UNSPACED.test(word);

function pairs(run) {
  const characters = [...run];
  const words = characters.slice(1).map((next, i) => characters[i] + next);
  return ` ${words.join(" ") || run} `;
}

export const isPhrase = (query) => /^\s*["“].+["”]\s*$/.test(query);

export const termsOf = (query) => query.replace(RUN, pairs).match(WORD) ?? [];

/** Text without case, accents or punctuation, for comparing. */
export const fold = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, "")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .replace(RUN, " $& ")
    .replace(/ +/g, " ")
    .trim();

/** The least that can stand for a term. A stem may be short, but `order` is not `order_id`. */
export function leastOf(term) {
  const parts = fold(term).split(" ");
  const last = parts.pop();
  return parts.join("") + last.slice(0, Math.max(2, Math.ceil(last.length * 0.4)));
}

/** An indexed word as its author wrote it, and what stood between it and the next. */
export function restore(word) {
  if (PAIR.test(word)) return { text: [...word][0], gap: "", overlaps: true };
  if (word.endsWith(SEAM)) return { text: word.slice(0, -SEAM.length), gap: "" };
  return { text: word, gap: " " };
}
