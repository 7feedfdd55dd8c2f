// Orders what was found: by where the words are, then by standing, then by relevance.
import { isStale } from "../site.js";
import { fold, isPhrase, isUnspaced, termsOf } from "./words.js";

const [EXACT_TITLE, TITLE, LISTING_TITLE, TEXT, LISTING] = [0, 1, 2, 3, 4];

function demotion(standing) {
  if (standing.status === "deprecated") return 3;
  if (isStale(standing)) return 2;
  return standing.status === "draft" ? 1 : 0;
}

const singular = (word) => (word.length > 3 ? word.replace(/(?<!s)s$/, "") : word);

/** Hits `{ page, inTitle }`, best first. Without a query, every page is one. */
export function rank(pages, query, scores) {
  const phrase = fold(query);
  const literal = query.trim().toLowerCase();
  const startOf = (term) => (isUnspaced(term) ? term : ` ${singular(term)}`);
  const terms = isPhrase(query) ? [phrase] : termsOf(query).map(fold);
  const starts = terms.filter(Boolean).map(startOf);

  const hits = [];
  for (const page of pages.values()) {
    const isLiteral = page.title.toLowerCase() === literal; // C++ is not C#
    const isExact = isLiteral || (phrase !== "" && page.folded === phrase);
    const title = ` ${page.folded} `;
    // Titles are matched here, since Pagefind loses a word that is typed past its stem: "optimizat".
    const inTitle =
      isExact || (starts.length > 0 && starts.every((start) => title.includes(start)));
    if (literal && !inTitle && !scores.has(page.id)) continue;

    let band = inTitle ? TITLE : TEXT;
    if (page.isListing) band = isExact ? LISTING_TITLE : LISTING;
    else if (isExact && page.standing.status !== "deprecated") band = EXACT_TITLE;

    let relevance = scores.get(page.id) ?? 0;
    if (isExact) relevance = isLiteral ? Number.MAX_VALUE : Number.MAX_VALUE / 2;
    else if (inTitle) {
      // The more of a title the query spells out, the likelier it is the page that was meant.
      const fit = 1 + title.includes(` ${phrase}`) + title.includes(` ${phrase} `);
      relevance = (fit * Math.log(Math.E + relevance)) / title.length;
    }

    hits.push({ page, inTitle, band, demotion: demotion(page.standing), relevance });
  }
  return hits.sort(
    (a, b) =>
      a.band - b.band ||
      a.demotion - b.demotion ||
      b.relevance - a.relevance ||
      (a.page.folded > b.page.folded) - (a.page.folded < b.page.folded),
  );
}
