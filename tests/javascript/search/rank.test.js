import assert from "node:assert/strict";
import { test } from "node:test";
import { rank } from "../../../theme_overrides/assets/okf/search/rank.js";
import { fold, isPhrase, termsOf } from "../../../theme_overrides/assets/okf/search/words.js";
import { DEPRECATED, DRAFT, STABLE, STALE } from "../support/standings.js";

/** The titles found among `{ title: properties }`. A `score` says that Pagefind found the page. */
function found(query, properties) {
  const pages = new Map();
  const scores = new Map();
  for (const [title, { score, ...rest }] of Object.entries(properties)) {
    pages.set(title, { id: title, title, folded: fold(title), standing: STABLE, ...rest });
    if (score) scores.set(title, score);
  }
  const texts = isPhrase(query) ? [query] : termsOf(query);
  const terms = texts.map((text) => ({ text, scores }));
  return rank(pages, query, terms).map(({ page }) => page.title);
}

test("where the words are counts for more than any score", () => {
  const pages = {
    "Revenue log": { isListing: true, score: 99 },
    Orders: { score: 50 },
    REVENUE: { isListing: true, score: 9 },
    "Net revenue": { score: 2 },
    Revenue: { score: 1 },
    Unrelated: {},
  };
  assert.deepEqual(found("revenue", pages), [
    "Revenue",
    "Net revenue",
    "REVENUE",
    "Orders",
    "Revenue log",
  ]);
});

test("a draft or a stale page loses a close contest, and a deprecated page any", () => {
  const pages = {
    Deprecated: { standing: DEPRECATED, score: 9 },
    Stale: { standing: STALE, score: 8 },
    Draft: { standing: DRAFT, score: 7 },
    Fair: { score: 1 },
    Good: { score: 7 },
  };
  assert.deepEqual(found("x", pages), ["Good", "Stale", "Draft", "Fair", "Deprecated"]);
});

test("an exact title leads unless its page is deprecated", () => {
  const withExact = (standing) => found("cost", { "Net cost": {}, Cost: { standing } });
  assert.deepEqual(withExact(STALE), ["Cost", "Net cost"]);
  assert.deepEqual(withExact(DEPRECATED), ["Net cost", "Cost"]);
});

test("punctuation decides between titles that are otherwise the same", () => {
  assert.deepEqual(found("c++", { "C#": { score: 9 }, "C++": {} }), ["C++", "C#"]);
  assert.deepEqual(found("?", { Cost: {}, "!": {}, "?": {} }), ["?"]);
});

test("a title with the start of every word comes before one with only some", () => {
  const pages = { "Query optimization": {}, "Query deoptimization": {}, Optimization: {} };
  assert.deepEqual(found("optimizat query", pages)[0], "Query optimization");
});

test("a plural finds the singular, but not every last s is a plural", () => {
  assert.deepEqual(found("orders", { "Order lines": {} }), ["Order lines"]);
  assert.deepEqual(found("class", { Clash: {} }), []);
  assert.deepEqual(found("gas", { Games: {} }), []);
});

test("a phrase keeps its order", () => {
  assert.deepEqual(found('"net cost"', { "Cost, net": {}, "Our net cost": {} }), ["Our net cost"]);
});

test("Chinese is found in the middle of a title", () => {
  assert.deepEqual(found("知识", { 开放知识格式: {}, 格式: {} }), ["开放知识格式"]);
});

test("a whole word beats the start of one, and a short title a long one", () => {
  const pages = { "Taxi fares": {}, "Tax by each county": {}, "Tax totals": {} };
  assert.deepEqual(found("tax", pages), ["Tax totals", "Taxi fares", "Tax by each county"]);
});

test("with no query, every page is listed by title", () => {
  assert.deepEqual(found("", { Fares: {}, Écart: {}, dates: {} }), ["dates", "Écart", "Fares"]);
});
