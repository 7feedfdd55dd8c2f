import { readGraph } from "../../../theme_overrides/assets/okf/graph/model.js";
import { STABLE } from "./standings.js";

/** Reads the data that a build would write for `{ title: properties }`. Edges name titles. */
export function graphOf(concepts, clusters = [Object.keys(concepts)]) {
  const titles = Object.keys(concepts);
  const rows = titles.map((title) => ({
    url: `${title}/`,
    type: "Table",
    standing: STABLE,
    ...concepts[title],
  }));
  const numbers = (names = []) => names.map((name) => titles.indexOf(name));
  const types = [...new Set(rows.map((row) => row.type))];
  const standings = [...new Set(rows.map((row) => row.standing))];
  const graph = readGraph({
    spacing: 20,
    types,
    standings,
    clusters: clusters.map((members) => ({ x: 0, y: 0, radius: 50, members: numbers(members) })),
    nodes: {
      url: rows.map((row) => row.url),
      title: titles,
      description: rows.map((row) => row.description ?? ""),
      type: rows.map((row) => types.indexOf(row.type)),
      standing: rows.map((row) => standings.indexOf(row.standing)),
      x: rows.map((row) => row.x ?? 0),
      y: rows.map((row) => row.y ?? 0),
      links: rows.map((row) => numbers(row.links)),
      relies_on: rows.map((row) => numbers(row.reliesOn)),
    },
    relies_on_hidden: [],
    successors: rows.flatMap((row, i) => (row.successor ? [[i, ...numbers([row.successor])]] : [])),
  });
  return { graph, ...Object.fromEntries(graph.nodes.map((node) => [node.title, node])) };
}

export const titles = (nodes) => [...nodes].map((node) => node.title);
