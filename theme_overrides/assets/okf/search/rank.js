// Orders pages for a query. mkdocs_okf/search/ranking.py is its twin, and explains the figures.
import { isStale } from "../site.js";
import { fold, isUnspaced, stem, titleWords } from "./words.js";

const [EXACT_TITLE, TITLE, LISTING_TITLE, CLOSE, PARTIAL, LISTING] = [0, 1, 2, 3, 4, 5];
const TITLE_WEIGHT = 0.15;
const TITLE_FIT = 0.1;
const MOST_WEIGHT = 3;
const CLOSE_SHARE = 0.7;
const DOUBTS = [1, 0.8, 0.8, 1];
const DEPRECATED = 3;

function demotion(standing) {
  if (standing.status === "deprecated") return DEPRECATED;
  if (isStale(standing)) return 2;
  return standing.status === "draft" ? 1 : 0;
}

/** Those of its title, and then their stems. */
function wordsIn(page) {
  if (page.words === undefined) {
    const words = titleWords(page.title);
    page.words = ` ${words} | ${words.split(" ").map(stem).join(" ")} `;
  }
  return page.words;
}

/** For each page that has a term: its `score`, how many `terms` it has, and which are `titled`. */
function weigh(pages, terms) {
  const hits = new Map();
  terms.forEach(({ text, scores }, number) => {
    const word = fold(text) || "\0";
    const [start, form] = [isUnspaced(word) ? word : ` ${word}`, ` ${stem(word)} `];
    const isTitled = (page) => wordsIn(page).includes(start) || wordsIn(page).includes(form);
    const holding = [...pages.values()].filter((page) => scores.has(page.id) || isTitled(page));
    const weight = Math.min(Math.log(1 + pages.size / (holding.length || 1)), MOST_WEIGHT);
    const best = [...scores.values()].reduce((a, b) => Math.max(a, b), 0) || 1;
    for (const page of holding) {
      if (!hits.has(page)) hits.set(page, { page, score: 0, terms: 0, titled: [] });
      const hit = hits.get(page);
      hit.score += weight * ((scores.get(page.id) ?? 0) / best + TITLE_WEIGHT * isTitled(page));
      hit.terms++;
      if (isTitled(page)) hit.titled.push(number);
    }
  });
  return hits;
}

/** The more of a title the query spells out, the likelier it is the page that was meant. */
function titleScore({ page, score }, phrase) {
  const title = ` ${page.folded} `;
  const fit = 1 + title.includes(` ${phrase}`) + title.includes(` ${phrase} `);
  return phrase ? (fit * Math.log(Math.E + score)) / title.length : 0;
}

/**
 * Hits `{ page, titled }`, best first. Without a query, every page is one.
 * Each term has its `text`, and Pagefind's `scores` for the pages that hold it.
 */
export function rank(pages, query, terms) {
  const [literal, phrase] = [query.trim().toLowerCase(), fold(query)];
  const isLiteral = (page) => page.title.toLowerCase() === literal; // C++ is not C#
  const isExact = (page) => isLiteral(page) || (phrase !== "" && page.folded === phrase);
  const weighed = weigh(pages, terms);
  for (const page of pages.values()) {
    if (literal && !isExact(page)) continue;
    const score = weighed.get(page)?.score ?? 0;
    weighed.set(page, { page, score, terms: terms.length, titled: [...terms.keys()] });
  }
  const most = [...weighed.values()].reduce((count, hit) => Math.max(count, hit.terms), 0);
  const hits = [...weighed.values()].filter((hit) => hit.terms >= most / 2);
  for (const hit of hits)
    hit.score *= 1 + TITLE_FIT * Math.min(hit.titled.length / hit.page.folded.split(" ").length, 1);
  const best = hits.reduce((top, { page, score }) => Math.max(top, page.isListing ? 0 : score), 0);

  function order(hit) {
    const { page, score } = hit;
    const lowered = demotion(page.standing);
    if (isExact(page)) {
      const band = page.isListing ? LISTING_TITLE : lowered === DEPRECATED ? TITLE : EXACT_TITLE;
      return [band, lowered, -1e9 * (1 + isLiteral(page))];
    }
    if (page.isListing) return [LISTING, lowered, -score];
    if (hit.titled.length === terms.length) return [TITLE, lowered, -titleScore(hit, phrase)];
    const band = hit.terms === most || score >= CLOSE_SHARE * best ? CLOSE : PARTIAL;
    return [band, Number(lowered === DEPRECATED), -score * DOUBTS[lowered]];
  }

  for (const hit of hits) hit.order = order(hit);
  return hits.sort(
    ({ order: a, page: one }, { order: b, page: other }) =>
      a[0] - b[0] ||
      a[1] - b[1] ||
      a[2] - b[2] ||
      (one.folded > other.folded) - (one.folded < other.folded),
  );
}
