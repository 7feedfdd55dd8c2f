// The side panel for the selected concept: its verdict, its page, and the concepts around it.
import {
  day,
  format,
  h,
  isStale,
  marks,
  reliesOnTrouble,
  siteUrl,
  text,
  withCode,
} from "../site.js";
import { swatch } from "./legend.js";
import { button, conceptList } from "./list.js";
import { RELATIONS, ranked, reach, weakFoundations } from "./model.js";

const words = text.graph.panel;

export function panel(node, relation, { select, relate }) {
  const groups = Object.fromEntries(RELATIONS.map((name) => [name, related(node, name)]));
  const tab = (name) => {
    const count = new Set(groups[name].flatMap(([, nodes]) => nodes)).size;
    const label = [h("b", {}, format("{count}", { count })), " ", words.relation[name]];
    return button(label, () => relate(name), { "aria-pressed": String(name === relation) });
  };
  const lists = groups[relation].flatMap(([heading, nodes]) => [
    h("h3", {}, heading),
    conceptList(nodes, select),
  ]);
  const hasHidden = ["foundations", "lineage"].includes(relation) && node.reliesOnHidden;
  const remark = hasHidden ? words.hidden : !lists.length && words.nothing[relation];
  return h(
    "div",
    { class: "okf-graph__panel" },
    button(words.back, () => select(), { class: "okf-graph__back" }),
    h("h2", { tabindex: "-1" }, node.title),
    h("p", { class: "okf-graph__about" }, swatch(node.kind), node.type, " ", marks(node.standing)),
    notices(node, select),
    node.description && h("p", {}, withCode(node.description)),
    h("a", { class: "okf-graph__open", href: siteUrl(node.url) }, words.open),
    h(
      "div",
      { class: "okf-graph__relations", role: "group", "aria-label": words.show },
      RELATIONS.map(tab),
    ),
    lists,
    remark && h("p", { class: "okf-graph__quiet" }, remark),
  );
}

/** The [heading, nodes] of each list that a relation fills. */
function related(node, relation) {
  if (relation === "lineage") {
    const sides = ["foundations", "dependants"];
    const groups = sides.map((name) => [words.relation[name], reach(node, name)]);
    return groups.filter(([, nodes]) => nodes.length);
  }
  const groups =
    relation === "links"
      ? [
          [words.outgoing, ranked(node.outgoing)],
          [words.incoming, ranked(node.incoming)],
        ]
      : [
          [words.direct, ranked(node[relation])],
          [words.indirect, reach(node, relation).slice(node[relation].length)],
        ];
  return groups.filter(([, nodes]) => nodes.length);
}

function notices(node, select) {
  const { standing, successor } = node;
  const date = standing.stale_after && day(standing.stale_after);
  const count = weakFoundations(node).length;
  const notice = (kind, ...content) =>
    h("p", { class: `okf-graph__notice okf-icon okf-mark--${kind}` }, h("span", {}, content));
  return [
    successor &&
      notice(
        "deprecated",
        words.successor,
        " ",
        button(successor.title, () => select(successor)),
      ),
    isStale(standing)
      ? notice("stale", format(words.stale_since, { date }))
      : date && h("p", { class: "okf-graph__quiet" }, format(words.fresh_until, { date })),
    reliesOnTrouble(standing) &&
      notice("note", count ? format(words.weak, { count }) : words.weak_hidden),
  ];
}
