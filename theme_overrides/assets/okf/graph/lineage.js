// The lineage view, which lies over the map: the layers as cards, with arrows between them.
import { format, h, marks, text } from "../site.js";
import { isTrouble, layers, passesWarning } from "./layers.js";
import { swatch } from "./legend.js";
import { button } from "./list.js";

const SVG = "http://www.w3.org/2000/svg";
const words = text.graph.lineage;

function card(node, isMiddle, select) {
  const label = [
    h("span", { class: "okf-graph__name" }, node.title),
    h("span", { class: "okf-graph__about" }, swatch(node.kind), node.type),
    marks(node.standing),
  ];
  return button(label, () => select(node), {
    class: "okf-lineage__card",
    "aria-current": isMiddle && "true",
    "data-trouble": isTrouble(node),
  });
}

function arrow({ from, to, source }) {
  const middleOf = ({ element }) => element.offsetTop + element.offsetHeight / 2;
  const [x1, y1] = [from.element.offsetLeft + from.element.offsetWidth, middleOf(from)];
  const [x2, y2] = [to.element.offsetLeft, middleOf(to)];
  const bend = (x1 + x2) / 2;
  const head = from.node ? "m6 -4l-6 4l6 4m-6 -4" : ""; // as on the map, towards what is relied on
  const lane = to.node ? "" : `h${to.element.offsetWidth}`;
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", `M${x1} ${y1}${head}h8C${bend} ${y1} ${bend} ${y2} ${x2} ${y2}${lane}`);
  path.toggleAttribute("data-warning", passesWarning(source));
  return path;
}

function remarks(node, more, columnCount) {
  const cut = Object.entries(more).filter(([, count]) => count);
  return [
    columnCount === 1 && !node.reliesOnHidden ? words.nothing : words.about,
    node.reliesOnHidden && text.graph.panel.hidden,
    ...cut.map(([name, count]) => format(words.more[name], { count })),
  ].filter(Boolean);
}

export function createLineage(stage, select, open) {
  const element = h("section", { class: "okf-lineage", "aria-label": words.label, hidden: true });
  stage.append(element);
  let observer, wasOnCard;
  // The first click of a double click moves the cards, so the second one's place means nothing.
  const onClick = (event) => {
    if (event.detail < 2) wasOnCard = event.target.closest("button");
    else if (wasOnCard) {
      event.stopPropagation();
      open();
    }
  };
  element.addEventListener("click", onClick, { capture: true });

  /** With no node, it uncovers the map. */
  return function show(node) {
    observer?.disconnect();
    element.hidden = !node;
    element.replaceChildren();
    if (!node) return;
    const { columns, middle, arrows, more } = layers(node);
    for (const item of columns.flat()) {
      const gap = h("div", { class: "okf-lineage__gap" });
      item.element = item.node ? card(item.node, item.node === node, select) : gap;
    }
    const drawing = document.createElementNS(SVG, "svg");
    drawing.setAttribute("aria-hidden", "true");
    const layer = (items, at) => {
      const name = at < middle ? "foundations" : "dependants";
      const label = at !== middle && text.graph.panel.relation[name];
      const cards = items.map((item) => item.element);
      return h("div", { class: "okf-lineage__layer", role: "group", "aria-label": label }, cards);
    };
    const sheet = h("div", { class: "okf-lineage__sheet" }, drawing, columns.map(layer));
    const scroller = h("div", { class: "okf-lineage__scroller" }, sheet);
    element.append(scroller, h("p", {}, remarks(node, more, columns.length).join(" ")));
    observer = new ResizeObserver(() => drawing.replaceChildren(...arrows.map(arrow)));
    observer.observe(sheet);
    const own = columns[middle].find((item) => item.node).element;
    scroller.scrollTo(
      own.offsetLeft + (own.offsetWidth - scroller.clientWidth) / 2,
      own.offsetTop + (own.offsetHeight - scroller.clientHeight) / 2,
    );
  };
}
