// Completes and corrects a query's words from the site's, as mkdocs_okf/search/vocabulary.py does.
import { fold, stem } from "./words.js";

const MOST_SPELLINGS = 3;
const PLAIN_WORD = /^\p{L}{3,30}$/u;

/** The fewest changes of one letter, or swaps of two, between two words. Past `most`, any more. */
export function distance(a, b, most) {
  if (Math.abs(a.length - b.length) > most) return most + 1;
  let [older, last] = [[], Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] !== b[j - 1]));
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      if (isSwap) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    if (Math.min(...row) > most) return most + 1;
    [older, last] = [last, row];
  }
  return last[b.length];
}

export class Vocabulary {
  /** `lines` are the site's words, the commonest first, and an empty line after the common ones. */
  constructor(lines) {
    this.words = lines.filter(Boolean);
    this.known = new Set(this.words);
    this.common = new Set(lines.slice(0, Math.max(lines.indexOf(""), 0)));
  }

  /** `{ text, spellings, isCorrected }`: what is meant, and the words to look up for it. */
  termFor(typed) {
    const word = fold(typed);
    const asTyped = { text: typed, spellings: [typed] };
    if (this.known.has(word) || !PLAIN_WORD.test(typed)) return asTyped;
    const root = stem(word);
    const near = this.words.filter((other) => other.startsWith(root));
    const longer = near.filter((other) => other.startsWith(word));
    const forms = longer.length ? longer : near.filter((other) => stem(other) === root);
    if (forms.length) return { text: typed, spellings: forms.slice(0, MOST_SPELLINGS) };
    const meant = this.#nearest(word);
    return meant ? { text: meant, spellings: [meant], isCorrected: true } : asTyped;
  }

  #nearest(word) {
    let [best, slips] = [undefined, word.length < 4 ? 0 : word.length < 8 ? 1 : 2];
    for (const other of this.words) {
      if (slips === 0) break;
      const found = distance(word, other, slips);
      if (found <= slips) [best, slips] = [other, found - 1];
    }
    return best;
  }
}
