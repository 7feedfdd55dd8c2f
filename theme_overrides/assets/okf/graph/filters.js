// Which concepts match the find box and the filters, and the options that those offer.
import { format, freshnessOf, isStale, text, warningsOf } from "../site.js";

const { trust, warnings } = text;

/** For each filter, the values that a node has. The clock can add "stale" at any time. */
const FACETS = {
  type: ({ type }) => [type],
  tier: ({ standing }) => [standing.tier],
  status: ({ standing }) => [
    standing.status,
    isStale(standing) && "stale",
    warningsOf(standing).includes("outdated") && "review-outdated",
  ],
  freshness: ({ standing }) => [freshnessOf(standing)],
};

const NAMES = {
  type: new Map(),
  tier: new Map(Object.entries(trust.tier)),
  status: new Map([
    ...Object.entries(trust.status),
    ["stale", warnings.stale.words],
    ["review-outdated", warnings.outdated.words],
  ]),
  freshness: new Map([
    ["not-stale", text.search.filters.not_stale],
    ["stale", warnings.stale.words],
  ]),
};

export const FILTERS = Object.keys(FACETS);

/** Always holds `chosen`, so that a filter from an old link shows why nothing matches. */
export function options(graph, filter, chosen) {
  const counts = new Map([...NAMES[filter].keys()].map((value) => [value, 0]));
  for (const node of graph.nodes) {
    for (const value of new Set(FACETS[filter](node)))
      counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  if (!counts.has(chosen)) counts.set(chosen, 0);
  if (filter === "status" && chosen !== "stale") counts.delete("stale"); // it is for old links
  const offered = [...counts].filter(([value, count]) => value && (count || value === chosen));
  if (filter === "type") offered.sort(([a], [b]) => a.localeCompare(b));
  return offered.map(([value, count]) => ({
    value,
    label: format(text.graph.filter.option, { name: NAMES[filter].get(value) ?? value, count }),
  }));
}

const folded = (string) =>
  string
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();

/** Best first: the exact title, then titles that start with the words or hold them, then paths. */
export function matching(graph, state) {
  const active = FILTERS.filter((name) => state[name]);
  const nodes = graph.nodes.filter((node) =>
    active.every((name) => FACETS[name](node).includes(state[name])),
  );
  const phrase = folded(state.find).trim();
  if (!phrase) return nodes;
  const words = phrase.split(/\s+/);
  const holds = (string) => words.every((word) => string.includes(word));
  const ranks = [[], [], [], [], []];
  for (const node of nodes) {
    node.foldedTitle ??= folded(node.title);
    node.foldedPath ??= folded(node.path);
    const title = node.foldedTitle;
    if (!holds(`${title} ${node.foldedPath}`)) continue;
    const fit = [title === phrase, title.startsWith(phrase), holds(title), true].indexOf(true);
    ranks[node.standing.status === "deprecated" && fit > 0 ? 4 : fit].push(node);
  }
  return ranks.flat();
}
