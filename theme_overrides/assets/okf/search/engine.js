// The site's search index, as the dialog uses it.
import { siteUrl, text } from "../site.js";
import { loadCatalog } from "./catalog.js";

const FOLDER = siteUrl("_okf/search/");

/** `{ state }`, one of building, ready and failed, and when it is ready its `version` and `shards`. */
export async function indexStatus() {
  const response = await fetch(`${FOLDER}status.json`, { cache: "no-store" });
  return response.json();
}

function startWorker() {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const waiting = new Map();
  let calls = 0;
  const fail = () => {
    for (const { reject } of waiting.values()) reject(new Error("Search has stopped"));
  };
  worker.onerror = fail;
  worker.onmessage = ({ data: { call, value, error } }) => {
    const { resolve, reject } = waiting.get(call);
    waiting.delete(call);
    if (error) reject(new Error(error));
    else resolve(value);
  };
  return {
    ask: (method, ...args) =>
      new Promise((resolve, reject) => {
        waiting.set(++calls, { resolve, reject });
        worker.postMessage({ call: calls, method, args });
      }),
    stop() {
      worker.terminate();
      fail();
    },
  };
}

export async function openIndex({ version, shards }) {
  const { ask, stop } = startWorker();
  try {
    const [pages] = await Promise.all([
      loadCatalog(`${FOLDER}catalog.bin?v=${version}`),
      ask("open", {
        version,
        shards: shards.map((name) => `${FOLDER}${name}/`),
        words: `${FOLDER}words.bin?v=${version}`,
        stopWords: text.search.stop_words.split(/\s+/),
      }),
    ]);
    return {
      version,
      pages,
      matches: (query) => ask("search", query),
      excerpt: (id, sought) => ask("excerpt", id, sought),
      close: stop,
    };
  } catch (error) {
    stop();
    throw error;
  }
}
