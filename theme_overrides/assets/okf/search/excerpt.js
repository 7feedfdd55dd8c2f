// Chooses the line to quote from a page, of those that mkdocs_okf/search/documents.py writes.
import { isUnspaced, UNSPACED_RUN, wordsOf } from "./words.js";

const [CELL_START, STRIKE] = ["\x02", "\x03"];
const LENGTH = 240; // two or three lines
const CELL_LENGTH = 90;
const COLUMNS = 4;
const LEAD = 40;
const TITLED = 0.3;
const IN_HEADING = 0.5;
const WITH_FIGURE = 1.5;

const WRITTEN_WORD = new RegExp(
  `${UNSPACED_RUN.source.slice(0, -1)}|(?:(?!${UNSPACED_RUN.source})[\\p{L}\\p{N}\\p{M}\\xad]|,(?=\\d{3}))+(?:[+#]+(?!\\w))?`,
  "gu",
);

const isFormOf = (word, { spellings, start }) =>
  spellings.includes(word) ||
  (start && word.startsWith(start)) ||
  (isUnspaced(word) && spellings.includes([...word][0]));

/** Each written word that is part of a term: its `start`, its `end` and its `terms`. */
function hitsIn(line, sought) {
  const found = [...line.matchAll(WRITTEN_WORD)].map(({ 0: written, index: start }) => {
    const pair = isUnspaced(written) && [...line.slice(start, start + 4)].slice(0, 2).join("");
    const [word = ""] = wordsOf(pair || written);
    const isPair = pair && sought.some(({ spellings }) => spellings.includes(word));
    return { word, start, end: start + (isPair ? word : written).length, terms: [] };
  });
  for (const term of sought) {
    let inARow = 0;
    for (const [n, { word }] of found.entries()) {
      inARow = isFormOf(word, term) ? inARow + 1 : 0;
      if (inARow < term.words.length) continue;
      for (const each of found.slice(n + 1 - term.words.length, n + 1)) each.terms.push(term);
    }
  }
  return found.filter(({ terms }) => terms.length);
}

function weigh(hits) {
  const terms = [...new Set(hits.flatMap((hit) => hit.terms))];
  return terms.reduce((sum, { weight, isTitled }) => sum + weight * (isTitled ? TITLED : 1), 0);
}

/** The stretch of a line with the most of the query, as `{ text, isMatch, isStruck }` parts. */
function partsOf(line, sought, length) {
  const hits = hitsIn(line, sought);
  const worth = ({ start }) =>
    weigh(hits.filter((hit) => start <= hit.start && hit.end <= start + length - LEAD));
  const best = hits.slice(0, 100).reduce((a, b) => (worth(b) > worth(a) ? b : a), hits[0]);
  const from = Math.min((best?.start ?? 0) - LEAD, line.length - length);
  const atGap = (place) => place + Math.max(line.slice(place, place + 20).indexOf(" "), 0);
  const start = from > LEAD / 2 ? atGap(from) : 0;
  const end = Math.min(atGap(start + length), line.length);

  const parts = [];
  let isStruck = line.slice(0, start).split(STRIKE).length % 2 === 0;
  for (let at = start; at < end; at++) {
    const isMatch = hits.some((hit) => hit.start <= at && at < hit.end);
    const last = parts.at(-1);
    if (line[at] === STRIKE) isStruck = !isStruck;
    else if (last?.isMatch === isMatch && last.isStruck === isStruck) last.text += line[at];
    else parts.push({ text: line[at], isMatch, isStruck });
  }
  const dots = { text: "…" };
  return [start > 0 && dots, ...parts, end < line.length && dots].filter(Boolean);
}

/** A row under its header. Of a wide table, only the first columns and those that match. */
function tableOf(header, row, sought) {
  const rows = [header, row].map((line) => line.split(CELL_START).slice(1));
  const isShown = (_, n) => n < COLUMNS || hitsIn(rows[1][n] ?? "", sought).length > 0;
  return rows.map((cells) => cells.filter(isShown).map((c) => partsOf(c, sought, CELL_LENGTH)));
}

/**
 * `parts` of a line, or the `rows` of a table, and the `anchor` of their section.
 * Each of `sought` has its `words`, their `spellings`, any `start` and its `weight`, and says if it `isTitled`.
 */
export function excerpt(sections, sought) {
  const lines = sections.flatMap(([anchor, own]) => {
    const above = anchor ? hitsIn(own[0] ?? "", sought) : [];
    let header;
    return own.slice(anchor && own.length > 1 ? 1 : 0).flatMap((line, n, all) => {
      const isRow = line.startsWith(CELL_START) && line !== CELL_START;
      const isHeader = isRow && !header && all[n + 1]?.length > 1;
      header = isRow ? (header ?? line) : undefined;
      if (isHeader || line === CELL_START) return [];
      const hits = hitsIn(line, sought);
      const context = [...above, ...hitsIn(header ?? "", sought)];
      const score =
        (weigh(hits) + IN_HEADING * weigh(context)) * (/\b\d/.test(line) ? WITH_FIGURE : 1);
      return [{ anchor, header, line, score }];
    });
  });
  if (!lines.length) return { parts: [] };
  const isForTitle = sought.every(({ isTitled }) => isTitled);
  const best = isForTitle ? lines[0] : lines.reduce((a, b) => (b.score > a.score ? b : a));
  const anchor = !isForTitle && best.score > 0 ? best.anchor : "";
  if (best.header) return { rows: tableOf(best.header, best.line, sought), anchor };
  return { parts: partsOf(best.line, sought, LENGTH), anchor };
}
