// Chooses the passage to quote from a page. It yields plain text: Pagefind's own excerpts are HTML.
import { END, isUnspaced, restore } from "./words.js";

const LENGTH = 190; // about two lines
const LEAD = 40;
const WORD_AND_MARKS = /^(\p{P}*)(.*?)(\p{P}*(?: .*)?)$/su;

/**
 * The passage as `{ text, isMatch }` `parts`, and the position `at` which its best match lies.
 * `locations` are those of all matched words. `sought` has those of each term that is to be shown.
 */
export function excerpt(words, locations, sought) {
  const end = words.findLastIndex((word) => word.startsWith(END));
  const matched = new Set(locations.filter((at) => at < end));
  const width = (at) => (isUnspaced(words[at]) ? 2 : words[at].length + 1);
  const reach = (from, step, room) => {
    let at = from;
    while (at + step >= 0 && at + step <= end && room > 0) {
      at += step;
      room -= width(at);
    }
    return at;
  };

  const termAt = new Map(sought.flatMap((places, term) => places.map((at) => [at, term])));
  const starts = sought.flatMap((places) => places.filter((at) => at < end).slice(0, 50));
  let best = { at: 0, variety: 0 };
  for (const at of starts.sort((a, b) => a - b)) {
    const seen = new Set();
    for (let i = at, stop = reach(at, 1, LENGTH - LEAD); i < stop; i++) {
      if (termAt.has(i)) seen.add(termAt.get(i));
    }
    if (seen.size > best.variety) best = { at, variety: seen.size };
  }
  const start = reach(best.at, -1, 1.5 * LEAD) && reach(best.at, -1, LEAD);
  const stop = reach(start, 1, LENGTH);

  const parts = [];
  const add = (text, isMatch) => {
    if (parts.at(-1)?.isMatch === isMatch) parts.at(-1).text += text;
    else if (text) parts.push({ text, isMatch });
  };
  if (start > 0) add("… ", false);
  for (let at = start, isCovered = false; at < stop; at++) {
    const { text, gap, overlaps } = restore(words[at]);
    const [, before, word, after] = text.slice(0, LENGTH).match(WORD_AND_MARKS);
    add(before, false);
    add(word, matched.has(at) || isCovered);
    add(after + gap, false);
    isCovered = Boolean(overlaps) && matched.has(at);
  }
  if (stop < end) add("…", false);
  return { parts, at: best.at };
}
