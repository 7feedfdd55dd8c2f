// Orders pages for a query. mkdocs_okf/search/ranking.py is its twin, and explains the figures.
import { isStale } from "../site.js";
import { distinct, score } from "./scoring.js";
import { wordsOf } from "./words.js";

const [EXACT_TITLE, WHOLE_NAME, TITLE, LISTING_TITLE, CLOSE, PARTIAL, LISTING] = Array(7).keys();
const CLOSE_SHARE = 0.7;
const DOUBT = 0.8;
const NO_EVIDENCE = { score: 0, terms: 0, inTitle: 0 };

const highest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);

/** Each moves up to stand before the page that it replaces. */
function successorsFirst(hits) {
  const byUrl = new Map(hits.map((page) => [page.url, page]));
  return [...new Set(hits.flatMap((page) => [byUrl.get(page.successor?.url) ?? page, page]))];
}

/** The pages that are found, best first. Without a query, that is every page. */
export function rank(pages, query, matches) {
  const [literal, words] = [query.trim().toLowerCase(), wordsOf(query).join(" ")];
  const scores = [...score(pages, matches)];
  const most = highest(scores.map(([, { terms }]) => terms));
  const found = new Map(scores.filter(([, { terms }]) => terms >= Math.max(most / 2, 1)));
  const best = highest([...found].map(([id, each]) => (pages.get(id).isListing ? 0 : each.score)));
  const terms = distinct(matches).length;
  const name = matches.find((m) => m.kind === "dotted-name" && m.words.join(" ") === words);
  const isExact = (page) =>
    words ? page.titleWords === words : ["", page.title.toLowerCase()].includes(literal);

  function band(page, evidence) {
    if (page.isListing) return isExact(page) ? LISTING_TITLE : LISTING;
    if (isExact(page)) return page.standing.status === "deprecated" ? TITLE : EXACT_TITLE;
    if (name?.places.has(page.id)) return WHOLE_NAME;
    if (evidence.inTitle === terms) return TITLE;
    return evidence.terms === most || evidence.score >= CLOSE_SHARE * best ? CLOSE : PARTIAL;
  }

  function order(page) {
    const [{ standing }, evidence] = [page, found.get(page.id) ?? NO_EVIDENCE];
    const kept = isStale(standing) || standing.status === "draft" ? DOUBT : 1;
    const isDeprecated = standing.status === "deprecated";
    return [band(page, evidence), isDeprecated, -evidence.score * kept, page.titleWords];
  }

  const hits = [...pages.values()].filter((page) => found.has(page.id) || isExact(page));
  const orders = new Map(hits.map((page) => [page, order(page)]));
  hits.sort((one, other) => {
    const [a, b] = [orders.get(one), orders.get(other)];
    return a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || (a[3] > b[3]) - (a[3] < b[3]);
  });
  return successorsFirst(hits);
}
