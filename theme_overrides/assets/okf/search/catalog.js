// Loads the catalog that mkdocs_okf/search/catalog.py writes.
import { fold } from "./words.js";

export async function unpacked(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip")));
}

/** Every page by its id in Pagefind. */
export async function loadCatalog(url) {
  const json = await unpacked(url);
  const { kinds, tags, ids, pages, successors } = await json.json();
  const successorOf = new Map(Object.entries(successors));
  return new Map(
    pages.map(([title, url, kind, tagged], i) => [
      ids[i],
      {
        id: ids[i],
        title,
        folded: fold(title),
        url,
        ...kinds[kind],
        tags: tagged.map((tag) => tags[tag]),
        successor: successorOf.get(url),
      },
    ]),
  );
}
