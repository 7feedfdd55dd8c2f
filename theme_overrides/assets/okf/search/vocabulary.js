// Inflects and corrects a query's words from the site's, as mkdocs_okf/search/vocabulary.py does.
const FAR_COMMONER = 30;
const PLAIN_WORD = /^\D{4,30}$/u;
const ENDING = /(?<=...)(?:ations?|ings?|ions?|ers?|ies|ied|e[ds]|ly|(?<!s)s|[ey])$/;

/** Rough, and only for a form that no page has. */
const stem = (word) => word.replace(ENDING, "");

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
  /** Each line has the forms of one word, and the commonest come first. */
  constructor(lines) {
    const groups = lines.map((line) => line.split(" "));
    this.groups = new Map(groups.flatMap((forms) => forms.map((form) => [form, forms])));
    this.words = [...this.groups.keys()];
  }

  /** The word itself is among them. */
  forms(word) {
    if (this.groups.has(word)) return this.groups.get(word);
    const root = stem(word);
    const known = this.words.find((other) => other.startsWith(root) && stem(other) === root);
    return [word, ...(this.groups.get(known) ?? [])];
  }

  /** For a word that no page has, the one that it is a slip for, unless it is only cut short. */
  correction(word, isBeingTyped) {
    const meant = PLAIN_WORD.test(word) ? this.#nearest(word) : undefined;
    const longer = this.words.findIndex((other) => other.startsWith(word));
    const margin = isBeingTyped ? FAR_COMMONER : 1;
    return longer < 0 || (this.words.indexOf(meant) + 1) * margin < longer + 1 ? meant : undefined;
  }

  #nearest(word) {
    let [best, slips] = [undefined, word.length < 8 ? 1 : 2];
    for (const other of this.words) {
      if (slips === 0) break;
      const found = distance(word, other, slips);
      if (found <= slips) [best, slips] = [other, found - 1];
    }
    return best;
  }
}
