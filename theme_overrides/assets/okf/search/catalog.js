// Loads the catalog that site/search/catalog.py writes.
import { fold } from "./words.js";

/** Every page by its id in Pagefind. */
export async function loadCatalog(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  const json = new Response(response.body.pipeThrough(new DecompressionStream("gzip")));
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
