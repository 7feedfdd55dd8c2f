// Cuts text into words. mkdocs_okf/search/words.py is its twin, and explains the rules.

const UNSPACED =
  "\u0e01-\u0e4e\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff\u{20000}-\u{323af}";
export const UNSPACED_RUN = new RegExp(`[${UNSPACED}]+`, "gu");
export const LETTER = "[\\p{L}\\p{N}_\\u0900-\\u0963\\u0966-\\u0e4e]";

const WORD = new RegExp(`${LETTER}+`, "gu");
const IGNORED =
  /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]|[\xad\u0640\u2060\ufeff\u200b-\u200f]/gu;
const SAME_LETTERS = { ı: "i", ß: "ss", ς: "σ" };
const ARABIC_ARTICLE = /(?<![\p{L}\p{N}_])(?:[وفبك]?ال|لل)(?=\p{L}{3})/gu;
const SIGN = /(?<=[a-z])\+\+|(?<=(?<![\p{L}\p{N}_])[a-z])[+#](?![\p{L}\p{N}_])/gu;
const SIGN_NAMES = { "++": "plusplus ", "+": "plus", "#": "sharp" };
const THOUSANDS = /(?<=\d),(?=\d{3}\b)/g;

/** Whether a word is in a script that has no spaces, such as Chinese. */
export const isUnspaced = (word) => word.search(UNSPACED_RUN) === 0;

function pairs(run) {
  const characters = [...run];
  return ` ${characters.map((character, i) => character + (characters[i + 1] ?? "")).join(" ")} `;
}

/** One spelling for all that a reader takes for the same, whatever their case or accents. */
export const fold = (text) =>
  text
    .replaceAll("™", " ")
    .normalize("NFKD")
    .toLowerCase()
    .replace(IGNORED, "")
    .replace(/[ıßς]/g, (letter) => SAME_LETTERS[letter])
    .normalize("NFC")
    .replace(ARABIC_ARTICLE, "")
    .replace(UNSPACED_RUN, pairs)
    .replace(SIGN, (sign) => SIGN_NAMES[sign])
    .replace(THOUSANDS, "");

export const wordsOf = (text) => fold(text).replaceAll("_", " ").match(WORD) ?? [];
