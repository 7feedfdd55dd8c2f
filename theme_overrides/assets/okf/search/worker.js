// Runs Pagefind off the main thread. It is asked where one word stands at a time.
import { unpacked } from "./catalog.js";
import { excerpt } from "./excerpt.js";
import { match } from "./matching.js";
import { termsOf } from "./query.js";
import { Vocabulary } from "./vocabulary.js";

const WORD_END = "ı"; // see mkdocs_okf/search/pagefind.py

let pagefind, folders, vocabulary, stopWords;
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

async function lookUp(word, isStart = false) {
  const { results } = await pagefind.search(isStart ? word : word + WORD_END);
  return new Map(results.map(({ id, words }) => [id, words]));
}

const methods = {
  async open(index) {
    [folders, stopWords] = [index.shards, new Set(index.stopWords)];
    if (folders.length === 0) return;
    const [basePath, ...others] = folders;
    const options = { metaCacheTag: index.version };
    const words = unpacked(index.words).then((response) => response.text());
    words.catch(() => {}); // it is awaited below
    const { createInstance } = await import(`${basePath}pagefind.js`);
    pagefind = createInstance({ basePath, ...options });
    await pagefind.preload(""); // fails if the runtime does, for which a merge would wait forever
    await Promise.all(others.map((folder) => pagefind.mergeIndex(folder, options)));
    vocabulary = new Vocabulary((await words).split("\n"));
  },

  async search(query) {
    const matches = pagefind ? await match(termsOf(query, stopWords), lookUp, vocabulary) : [];
    if (failure) throw failure;
    return matches;
  },

  async excerpt(id, sought) {
    const shard = Number(id.match(/-(\d+)_/)[1]);
    const lines = await unpacked(`${folders[shard]}lines/${id}.bin`);
    return excerpt(await lines.json(), sought);
  },
};

self.onmessage = ({ data: { call, method, args } }) =>
  methods[method](...args).then(
    (value) => postMessage({ call, value }),
    (error) => postMessage({ call, error: String(error) }),
  );
