// Runs Pagefind off the main thread. Pagefind wants every word of a query on a page, so it is asked
// for one word at a time, and rank.js puts the answers together.
import { unpacked } from "./catalog.js";
import { excerpt } from "./excerpt.js";
import { Vocabulary } from "./vocabulary.js";
import { fold, isPhrase, leastOf, phraseOf, wordsOf } from "./words.js";

const SIGNATURE = "pagefind_dcd";
/** A longer word that starts with the query's counts for less, and so does one use in a long page. */
const RANKING = { termSimilarity: 6, termSaturation: 2, pageLength: 0.4, termFrequency: 1 };

let pagefind, folders, vocabulary, stopWords;
let locations = []; // for each term of the latest search, those of its words in each page
let failure;

// Pagefind takes a part of its index that fails to load for an empty one.
const { fetch } = self;
self.fetch = async (...request) => {
  try {
    const response = await fetch(...request);
    if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
    return new Response(await response.blob());
  } catch (error) {
    failure = error;
    throw error;
  }
};

const shardOf = (id) => Number(id.match(/-(\d+)_/)[1]);

/** A page's text. Pagefind's `data()` reaches only pages that it found, and is slow on long ones. */
async function textOf(id) {
  const response = await fetch(`${folders[shardOf(id)]}fragment/${id}.pf_fragment`);
  let blob = await response.blob();
  // Some hosts unpack it on the way.
  if ((await blob.slice(0, SIGNATURE.length).text()) !== SIGNATURE) {
    blob = new Response(blob.stream().pipeThrough(new DecompressionStream("gzip")));
  }
  const { content, anchors } = JSON.parse((await blob.text()).slice(SIGNATURE.length));
  return { words: content.split(/\s+/), anchors };
}

/** For a word that no page has, Pagefind settles for any start of it: "x" for "xyzzy". */
async function isNear(result, spelling) {
  const { words } = await textOf(result.id);
  const matched = result.words.map((at) => fold(words[at] ?? "").replaceAll(" ", ""));
  return spelling.split(" ").every((term) => matched.some((word) => word.includes(leastOf(term))));
}

/** Each shard settles by itself, so its best result speaks for all of its results. */
async function lookUp(spelling, isExact) {
  const { results } = await pagefind.search(isExact ? `"${spelling}"` : spelling);
  if (vocabulary.common.has(spelling)) return results;
  const best = new Map(results.toReversed().map((result) => [shardOf(result.id), result]));
  const verdicts = [...best].map(async ([shard, top]) => [shard, await isNear(top, spelling)]);
  const near = new Map(await Promise.all(verdicts));
  return results.filter(({ id }) => near.get(shardOf(id)));
}

/** Each page's best result for any of a term's spellings. */
async function resultsFor({ spellings }, isExact) {
  const found = await Promise.all(spellings.map((spelling) => lookUp(spelling, isExact)));
  const results = found.flat().sort((a, b) => a.score - b.score);
  return [...new Map(results.map((result) => [result.id, result])).values()];
}

function termsIn(query) {
  if (!isPhrase(query)) return wordsOf(query, stopWords).map((word) => vocabulary.termFor(word));
  const phrase = phraseOf(query);
  return phrase ? [{ text: query.trim().slice(1, -1), spellings: [phrase] }] : [];
}

const methods = {
  async open(index) {
    [folders, stopWords] = [index.shards, new Set(index.stopWords)];
    if (folders.length === 0) return;
    const [basePath, ...others] = folders;
    const options = { metaCacheTag: index.version, ranking: RANKING };
    const words = unpacked(index.words).then((response) => response.text());
    words.catch(() => {}); // it is awaited below
    const { createInstance } = await import(`${basePath}pagefind.js`);
    pagefind = createInstance({ basePath, ...options });
    await pagefind.preload(""); // fails if the runtime does, for which a merge would wait forever
    await Promise.all(others.map((folder) => pagefind.mergeIndex(folder, options)));
    vocabulary = new Vocabulary((await words).split("\n"));
  },

  /** The query's terms, each with the `scores` of the pages that hold it. */
  async search(query) {
    const terms = pagefind ? termsIn(query) : [];
    const found = await Promise.all(terms.map((term) => resultsFor(term, isPhrase(query))));
    if (failure) throw failure;
    locations = found.map((results) => new Map(results.map(({ id, words }) => [id, words])));
    return terms.map((term, number) => ({
      ...term,
      scores: new Map(found[number].map(({ id, score }) => [id, score])),
    }));
  },

  /** `titled` are the terms that the page's title has, which say little about where to look. */
  async excerpt(id, titled) {
    const matched = locations.map((byPage) => byPage.get(id) ?? []);
    const sought = matched.filter((_, number) => !titled.includes(number));
    const { words, anchors } = await textOf(id);
    const { parts, at } = excerpt(words, matched.flat(), sought);
    const section = sought.flat().includes(at) && anchors.findLast((each) => each.location <= at);
    return { parts, anchor: section?.id };
  },
};

// Searches take turns, so that `locations` is always the latest one's.
let searched = Promise.resolve();

self.onmessage = ({ data: { call, method, args } }) => {
  const reply = searched
    .then(() => methods[method](...args))
    .then(
      (value) => postMessage({ call, value }),
      (error) => postMessage({ call, error: String(error) }),
    );
  if (method !== "excerpt") searched = reply;
};
