// Runs Pagefind off the main thread. Unlike Pagefind's own worker, it sends back only ids and scores,
// and does not cut a query into words again by the page's language.
import { excerpt } from "./excerpt.js";
import { fold, termsOf } from "./words.js";

let pagefind;
let found = new Map();

const wordsOf = async (result) => (await result.data()).content.split(/\s+/);

/** For a word that no page has, Pagefind settles for any start of it: "x" for "xyzzy". */
async function isNear(result, terms) {
  const words = await wordsOf(result);
  const matched = result.words.map((at) => fold(words[at] ?? "").replaceAll(" ", ""));
  return terms.every((term) => matched.some((word) => word.includes(leastOf(term))));
}

/** The least that can stand for a term. A stem may be short, but `order` is not `order_id`. */
function leastOf(term) {
  const parts = fold(term).split(" ");
  const last = parts.pop();
  return parts.join("") + last.slice(0, Math.max(2, Math.ceil(last.length * 0.4)));
}

const methods = {
  async open(folder, version) {
    const module = await import(`${folder}pagefind.js`);
    pagefind = module.createInstance({ basePath: folder, metaCacheTag: version });
    await pagefind.preload("");
  },

  async search(query) {
    const terms = termsOf(query);
    const isPhrase = /^\s*["“].+["”]\s*$/.test(query);
    const words = terms.join(" ");
    let { results } = await pagefind.search(isPhrase && terms.length ? `"${words}"` : words);
    if (results.length && !(await isNear(results[0], terms))) results = [];
    found = new Map(results.map((result) => [result.id, result]));
    return results.map(({ id, score }) => [id, score]);
  },

  /** For a result of the latest search. */
  async excerpt(id, options) {
    const result = found.get(id);
    return result ? excerpt(await wordsOf(result), result.words, options) : [];
  },
};

// Searches take turns, so that `found` is always the latest one's.
let searched = Promise.resolve();

onmessage = ({ data: { call, method, args } }) => {
  const reply = searched
    .then(() => methods[method](...args))
    .then(
      (value) => postMessage({ call, value }),
      (error) => postMessage({ call, error: String(error) }),
    );
  if (method !== "excerpt") searched = reply;
};
