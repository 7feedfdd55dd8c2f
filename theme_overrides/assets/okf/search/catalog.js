// Loads the catalog that mkdocs_okf/search/catalog.py writes.
import { wordsOf } from "./words.js";

export async function unpacked(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip")));
}

/** Every page by its id in Pagefind. */
export async function loadCatalog(url) {
  const json = await unpacked(url);
  const { kinds, tags, ids, pages, successors, descriptions, labels, bodies } = await json.json();
  const successorOf = new Map(Object.entries(successors));
  return new Map(
    pages.map(([title, url, kind, tagged], i) => {
      const words = wordsOf(title);
      const page = {
        id: ids[i],
        title,
        titleWords: words.join(" "),
        titleEnd: words.length,
        descriptionEnd: words.length + descriptions[i],
        labelsEnd: words.length + descriptions[i] + labels[i],
        bodyLength: bodies[i],
        url,
        ...kinds[kind],
        tags: tagged.map((tag) => tags[tag]),
        successor: successorOf.get(url),
      };
      return [page.id, page];
    }),
  );
}
