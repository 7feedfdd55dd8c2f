// Runs Pagefind off the main thread. Unlike Pagefind's own worker, it sends back only ids and scores,
// and does not cut a query into words again by the page's language.
import { excerpt } from "./excerpt.js";
import { fold, isPhrase, leastOf, termsOf } from "./words.js";

const SIGNATURE = "pagefind_dcd";

let pagefind;
let folders;
let locations = new Map(); // of the words that the latest search matched, by page

const shardOf = (id) => Number(id.match(/-(\d+)_/)[1]);

/** A page's text. Pagefind's `data()` reaches only pages that it found, and is slow on long ones. */
async function wordsOf(id) {
  const response = await fetch(`${folders[shardOf(id)]}fragment/${id}.pf_fragment`);
  let blob = await response.blob();
  // Some hosts unpack it on the way.
  if ((await blob.slice(0, SIGNATURE.length).text()) !== SIGNATURE) {
    blob = new Response(blob.stream().pipeThrough(new DecompressionStream("gzip")));
  }
  return JSON.parse((await blob.text()).slice(SIGNATURE.length)).content.split(/\s+/);
}

/** For a word that no page has, Pagefind settles for any start of it: "x" for "xyzzy". */
async function isNear(result, terms) {
  const words = await wordsOf(result.id);
  const matched = result.words.map((at) => fold(words[at] ?? "").replaceAll(" ", ""));
  return terms.every((term) => matched.some((word) => word.includes(leastOf(term))));
}

/** Each shard settles by itself, so its best result speaks for all of its results. */
async function withoutFarOnes(results, terms) {
  const best = new Map(results.toReversed().map((result) => [shardOf(result.id), result]));
  const verdicts = [...best].map(async ([shard, result]) => [shard, await isNear(result, terms)]);
  const near = new Map(await Promise.all(verdicts));
  return results.filter(({ id }) => near.get(shardOf(id)));
}

const methods = {
  async open(shards, metaCacheTag) {
    folders = shards;
    if (shards.length === 0) return;
    const [basePath, ...others] = shards;
    const { createInstance } = await import(`${basePath}pagefind.js`);
    pagefind = createInstance({ basePath, metaCacheTag });
    await pagefind.preload(""); // fails if the runtime does, for which a merge would wait forever
    await Promise.all(others.map((folder) => pagefind.mergeIndex(folder, { metaCacheTag })));
  },

  async search(query) {
    const terms = termsOf(query);
    let results = [];
    if (pagefind && terms.length > 0) {
      const words = terms.join(" ");
      const found = await pagefind.search(isPhrase(query) ? `"${words}"` : words);
      results = await withoutFarOnes(found.results, terms);
    }
    locations = new Map(results.map(({ id, words }) => [id, words]));
    return results.map(({ id, score }) => [id, score]);
  },

  async excerpt(id, options) {
    const matched = locations.get(id) ?? [];
    return excerpt(await wordsOf(id), matched, options);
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
