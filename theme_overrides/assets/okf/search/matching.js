// Finds where a query's terms stand in each page. mkdocs_okf/search/matching.py is its twin.
// Places are a Map from a page's id to where a word stands among its words.
import { fold, isUnspaced, LETTER } from "./words.js";

const PLENTY = 50;

/** The places of `first` that have one of `later` so many words on. */
export function followed(first, later, distance) {
  const found = new Map();
  for (const [id, own] of first) {
    const after = later.has(id) && new Set(later.get(id));
    const places = after ? own.filter((place) => after.has(place + distance)) : [];
    if (places.length) found.set(id, places);
  }
  return found;
}

const inARow = (words) => words.reduce(followed);

/**
 * Each term with its `spellings` and its `places`, and perhaps those of `longer` words that
 * `start` with it. `lookUp(word, isStart)` gives places.
 */
export function match(terms, lookUp, vocabulary) {
  async function inAnyForm(word) {
    if (isUnspaced(word) && [...word].length === 1) return lookUp(word, true);
    const found = new Map();
    for (const places of await Promise.all(vocabulary.forms(word).map((form) => lookUp(form)))) {
      for (const [id, own] of places) found.set(id, found.get(id)?.concat(own) ?? own);
    }
    return found;
  }

  async function matchOne(term) {
    const [each, last] = [await Promise.all(term.words.map(inAnyForm)), term.words.at(-1)];
    const spellings = term.words.flatMap((word) => vocabulary.forms(word));
    const [places, isName] = [inARow(each), each.length > 1];
    const asTyped = { ...term, spellings, places, longer: new Map() };
    if (term.kind !== "word" || places.size >= (isName ? 1 : PLENTY)) return asTyped;
    const meant = !isName && !places.size && vocabulary.correction(last, term === terms.at(-1));
    if (meant) {
      const corrected = { words: [meant], spellings: vocabulary.forms(meant) };
      return { ...asTyped, ...corrected, places: await inAnyForm(meant), typed: last };
    }
    if (last.length < (/^\w+$/.test(last) && !isName ? 3 : 2)) return asTyped;
    const longer = inARow([...each.slice(0, -1), await lookUp(last, true)]);
    return { ...asTyped, places: places.size ? places : longer, longer, start: last };
  }
  return Promise.all(terms.map(matchOne));
}

export function asCorrected(query, matches) {
  const meant = new Map(matches.filter((m) => m.typed).map((m) => [m.typed, m.words[0]]));
  const words = new RegExp(`${LETTER}+`, "gu");
  return meant.size > 0 && query.replace(words, (word) => meant.get(fold(word)) ?? word);
}
