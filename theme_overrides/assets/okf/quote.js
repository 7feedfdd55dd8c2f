// Marks, in the page's text, the words that a dispute quotes.
import { h } from "./site.js";

const NOT_THE_TEXT = "[data-okf-banner], [data-okf-changes], [data-okf-overlay], script, style";

/** Each character that is not white space, with its node and its offset there. */
function* characters(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement.closest(NOT_THE_TEXT)) continue;
    for (const found of node.data.matchAll(/\S/g)) yield [found[0], node, found.index];
  }
}

export function mount(element) {
  const root =
    document.querySelector("[data-okf-body]") ?? element.closest("article") ?? document.body;
  const all = [...characters(root)];
  const wanted = element.dataset.quote.replace(/\s/g, "");
  const start = all
    .map(([character]) => character)
    .join("")
    .indexOf(wanted);
  if (start < 0) return;
  const stretches = new Map();
  for (const [, node, offset] of all.slice(start, start + wanted.length))
    stretches.set(node, [stretches.get(node)?.[0] ?? offset, offset + 1]);
  for (const [node, [from, to]] of stretches) {
    const range = new Range();
    range.setStart(node, from);
    range.setEnd(node, to);
    range.surroundContents(h("mark", { class: "okf-disputed" }));
  }
}
