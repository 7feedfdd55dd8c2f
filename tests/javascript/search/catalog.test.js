import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { loadCatalog } from "../../../theme_overrides/assets/okf/search/catalog.js";
import { DEPRECATED, STABLE } from "../support/standings.js";

test("each page gets the values that its row refers to", async (t) => {
  const successor = { title: "New", url: "new/", standing: STABLE };
  const catalog = {
    kinds: [
      { type: null, standing: STABLE, isListing: true },
      { type: "Metric", standing: DEPRECATED, isListing: false },
    ],
    tags: ["finance", "sales"],
    ids: ["id-old", "id-index"],
    pages: [
      ["Old Café", "old/", 1, [1, 0]],
      ["Index", "constructor", 0, []], // a name that every object inherits
    ],
    descriptions: [3, 0],
    labels: [2, 0],
    bodies: [40, 9],
    successors: { "old/": successor },
  };
  t.mock.method(globalThis, "fetch", async () => new Response(gzipSync(JSON.stringify(catalog))));

  const pages = await loadCatalog("catalog.bin");

  assert.deepEqual(pages.get("id-old"), {
    id: "id-old",
    title: "Old Café",
    titleWords: "old cafe",
    titleEnd: 2,
    descriptionEnd: 5,
    labelsEnd: 7,
    bodyLength: 40,
    url: "old/",
    type: "Metric",
    standing: DEPRECATED,
    isListing: false,
    tags: ["sales", "finance"],
    successor,
  });
  assert.equal(pages.get("id-index").isListing, true);
  assert.equal(pages.get("id-index").successor, undefined);
});

test("a missing catalog is an error that names it", async (t) => {
  t.mock.method(globalThis, "fetch", async () => new Response("", { status: 404 }));
  await assert.rejects(loadCatalog("catalog.bin"), { message: "catalog.bin: 404" });
});
