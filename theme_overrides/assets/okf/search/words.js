// Reads a query as mkdocs_okf/search/query.py does, and puts a page's words together again.

const SEAM = "`~";
const GLUE = "`^";
export const END = "~`~`";

const UNSPACED =
  "\u0e01-\u0e4e\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff\u{20000}-\u{323af}";
const RUN = new RegExp(`[${UNSPACED}]+`, "gu");
const PAIR = new RegExp(`^[${UNSPACED}]{2}$`, "u");
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const MAX_TERMS = 16;
const ENDING = /(?<=...)(?:ations?|ings?|ions?|ers?|ies|e[ds]|ly|(?<!s)s|[ey])$/;
const WORD = /(?:[\p{L}\p{N}\p{M}_]|['’](?=\p{L})|[.,](?<=\d.)(?=\d))+/gu;

/** Whether a word is in a script that has no spaces, such as Chinese. */
export const isUnspaced = (word) => STARTS_UNSPACED.test(word);

/** In the index, a run also ends in its last character alone, which is `whole`. */
function pairs(run, whole = false) {
  const characters = [...run];
  const words = characters.map((character, i) => character + (characters[i + 1] ?? ""));
  return ` ${(whole ? words : words.slice(0, -1)).join(" ") || run} `;
}

export const isPhrase = (query) => /^\s*["“].+["”]\s*$/.test(query);

export const termsOf = (query) =>
  (query.replace(RUN, (run) => pairs(run)).match(WORD) ?? []).map((word) =>
    word.replace(/['’]s$/, ""),
  );

/** The words to search for. Stop words count only if there are no others. */
export function wordsOf(query, stopWords) {
  const unspaced = [...stopWords].filter(isUnspaced).sort((a, b) => b.length - a.length);
  const rest = unspaced.reduce((text, word) => text.replaceAll(word, " "), query);
  const wanted = termsOf(rest).filter((word) => !stopWords.has(fold(word)));
  const words = (wanted.length ? wanted : termsOf(query)).map((word) => word.toLowerCase());
  return [...new Set(words)].slice(0, MAX_TERMS);
}

/** A quoted query's words, as the index has them. */
export function phraseOf(query) {
  const text = query.trim().slice(1, -1);
  const last = text.replace(/[。.!?！？ ]+$/, "").length;
  const cut = text.replace(RUN, (run, start) => pairs(run, start + run.length < last));
  return (cut.match(WORD) ?? []).join(" ");
}

/** Rough, and enough to tell that two English words are forms of one. */
export const stem = (word) => word.replace(ENDING, "");

/** A title folded, and with the parts of `CamelCase` too. */
export const titleWords = (title) =>
  [...new Set([fold(title), fold(title.replace(/([a-z])([A-Z])/g, "$1 $2"))])].join(" | ");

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
  return parts.join("") + last.slice(0, Math.max(3, stem(last).length - 2));
}

/** An indexed word as its author wrote it, and what stood between it and the next. */
export function restore(word) {
  if (PAIR.test(word)) return { text: [...word][0], gap: "", overlaps: true };
  const text = word.replaceAll(GLUE, " ");
  if (text.endsWith(SEAM)) return { text: text.slice(0, -SEAM.length), gap: "" };
  return { text, gap: " " };
}
