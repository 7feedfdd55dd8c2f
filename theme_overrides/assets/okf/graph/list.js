// Concepts as a list, a page at a time. It offers all that the map does, without the map.
import { format, h, marks, text } from "../site.js";
import { swatch } from "./legend.js";

const PAGE_SIZE = 30;

export function button(label, action, attributes = {}) {
  const element = h("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

function row(node, select) {
  const label = [
    h("span", { class: "okf-graph__name" }, node.title),
    h(
      "span",
      { class: "okf-graph__about" },
      swatch(node.kind),
      node.type,
      " ",
      marks(node.standing),
    ),
  ];
  return h(
    "li",
    {},
    button(label, () => select(node)),
  );
}

/** It starts on `place.page`, and tells `place.turned` of each other page. */
export function conceptList(nodes, select, place = { page: 1, turned() {} }) {
  const words = text.graph.list;
  const rows = h("ul", { class: "okf-graph__list" });
  const range = h("span");
  let first =
    Math.max(Math.min(place.page, Math.ceil(nodes.length / PAGE_SIZE)) - 1, 0) * PAGE_SIZE;

  const turn = (pages) => {
    first += pages * PAGE_SIZE;
    place.turned(first / PAGE_SIZE + 1);
    fill();
    rows.querySelector("button").focus();
  };
  const previous = button(words.previous, () => turn(-1));
  const next = button(words.next, () => turn(1));

  function fill() {
    const last = Math.min(first + PAGE_SIZE, nodes.length);
    rows.replaceChildren(...nodes.slice(first, last).map((node) => row(node, select)));
    range.textContent = format(words.range, { first: first + 1, last, count: nodes.length });
    previous.disabled = first === 0;
    next.disabled = last === nodes.length;
  }

  fill();
  return h(
    "div",
    {},
    rows,
    nodes.length > PAGE_SIZE && h("div", { class: "okf-graph__pager" }, previous, range, next),
  );
}
