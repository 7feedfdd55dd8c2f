// Reads a query as it was typed. mkdocs_okf/search/query.py is its twin, and explains the kinds.
import { fold, isUnspaced, LETTER, wordsOf } from "./words.js";

const MAX_TERMS = 16;
const SHORT_QUERY = 3;
const QUOTED = /^\s*["“„«].+["”“»]\s*$/s;
const NAME = new RegExp(`${LETTER}+(?:\\.${LETTER}+)*`, "gu");
const DOT_IN_NAME = /(?<!\d)\.|\.(?!\d)/;

const endsRun = (words, place) =>
  place > 0 && isUnspaced(words[place]) && [...words[place - 1]][1] === words[place];

function allTerms(query) {
  const [terms, allWords] = [[], wordsOf(query)];
  let place = 0;
  for (const name of fold(query).match(NAME) ?? []) {
    const [start, parts] = [place, name.split(DOT_IN_NAME)];
    for (const text of parts) {
      const words = text.match(/[^_.]+/g) ?? [];
      if (words.length && !endsRun(allWords, place)) {
        terms.push({ text, words, place, kind: "word" });
      }
      place += words.length;
    }
    if (parts.length > 1 && place > start) {
      const words = allWords.slice(start, place);
      terms.push({ text: name, words, place: start, kind: "dotted-name" });
    }
  }
  return terms;
}

/** Each `{ text, words, place, kind }`, without the stop words that only make it a sentence. */
export function termsOf(query, stopWords) {
  if (QUOTED.test(query)) {
    const words = wordsOf(query);
    if (endsRun(words, words.length - 1)) words.pop();
    const text = query.trim().slice(1, -1);
    return words.length ? [{ text, words, place: 0, kind: "phrase" }] : [];
  }
  const unspaced = [...stopWords].filter(isUnspaced).sort((a, b) => b.length - a.length);
  let terms = allTerms(unspaced.reduce((text, word) => text.replaceAll(word, " "), query));
  if (!terms.length) terms = allTerms(query);
  const stops = terms.filter(
    ({ text }, n) => stopWords.has(text) || stopWords.has(`${terms[n - 1]?.text}-${text}`),
  );
  if (stops.length < terms.length) {
    const isMeant = stops.length === 1 && terms.length <= SHORT_QUERY;
    const capitals = query === query.toUpperCase() ? [] : (query.match(/\b[A-Z]{2,}\b/g) ?? []);
    for (const term of stops) term.kind = "stop-word";
    terms = terms.filter(
      ({ kind, text }) => kind !== "stop-word" || isMeant || capitals.includes(text.toUpperCase()),
    );
  }
  return terms.slice(0, MAX_TERMS);
}
