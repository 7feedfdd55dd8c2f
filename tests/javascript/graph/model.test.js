import assert from "node:assert/strict";
import { test } from "node:test";
import {
  reach,
  surroundings,
  weakFoundations,
} from "../../../theme_overrides/assets/okf/graph/model.js";
import { graphOf, titles } from "../support/graph.js";
import { DEPRECATED, DRAFT, STALE } from "../support/standings.js";

const arrows = (edges) => edges.map((edge) => titles(edge).join(">"));

test("columns become nodes", () => {
  const { graph, b } = graphOf({
    a: {},
    b: { type: "Metric", standing: DRAFT, description: "Net.", x: 3, y: 4 },
  });
  assert.equal(graph.byUrl.get("b/"), b);
  assert.deepEqual(
    [b.type, b.kind, b.standing, b.description, b.x, b.y],
    ["Metric", 1, DRAFT, "Net.", 3, 4],
  );
});

test("every edge can be followed both ways", () => {
  const { a, b, c, d } = graphOf({
    a: { links: ["b"], reliesOn: ["c"], successor: "d" },
    b: {},
    c: {},
    d: {},
  });
  assert.deepEqual([a.outgoing, a.foundations, [a.successor]].map(titles), [["b"], ["c"], ["d"]]);
  assert.deepEqual([b.incoming, c.dependants, d.predecessors].map(titles), [["a"], ["a"], ["a"]]);
});

test("the most linked nodes come first, and ties keep their order", () => {
  const { graph } = graphOf({ alone: {}, a: { links: ["hub"] }, hub: { links: ["b"] }, b: {} });
  assert.deepEqual(titles(graph.nodes), ["hub", "a", "b", "alone"]);
  assert.deepEqual(titles(graph.clusters[0].members), ["hub", "a", "b", "alone"]);
});

test("a cluster takes its commonest type", () => {
  const { graph } = graphOf({ a: {}, b: { type: "Metric" }, c: { type: "Metric" } });
  assert.equal(graph.types[graph.clusters[0].kind], "Metric");
});

test("a cluster has bridges to the two others that it links to most", () => {
  const concepts = {
    a: { links: ["a2", "b", "c", "d"] },
    a2: { links: ["a", "c", "d", "d2"] },
    b: {},
    c: {},
    d: {},
    d2: {},
  };
  const { graph } = graphOf(concepts, [["a", "a2"], ["b"], ["c"], ["d", "d2"]]);
  const bridges = graph.bridges.map(
    ({ from, to, count }) => `${from.members[0].title}>${to.members[0].title} ${count}`,
  );
  assert.deepEqual(bridges, ["a>d 3", "a>c 2"]);
});

test("reach lists the nearest first, and ends on a cycle", () => {
  const { a } = graphOf({
    a: { reliesOn: ["b", "d"] },
    b: { reliesOn: ["c"] },
    c: { reliesOn: ["a"] },
    d: {},
  });
  assert.deepEqual(titles(reach(a, "foundations")), ["b", "d", "c"]);
});

test("a foundation at any depth is weak if it is stale or deprecated", () => {
  const { a } = graphOf({
    a: { reliesOn: ["draft", "stale"] },
    draft: { standing: DRAFT, reliesOn: ["old"] },
    stale: { standing: STALE },
    old: { standing: DEPRECATED },
  });
  assert.deepEqual(titles(weakFoundations(a)), ["stale", "old"]);
});

test("a concept may rely on what it replaces", () => {
  const { v3, user } = graphOf({
    v1: { standing: DEPRECATED, successor: "v2" },
    v2: { standing: DEPRECATED, successor: "v3" },
    v3: { reliesOn: ["v1", "v2"] },
    user: { reliesOn: ["v1"] },
  });
  assert.deepEqual(titles(weakFoundations(v3)), []);
  assert.deepEqual(titles(weakFoundations(user)), ["v1"]);
});

test("links are followed one step, in both directions", () => {
  const { b } = graphOf({ a: { links: ["b"] }, b: { links: ["c"] }, c: { links: ["d"] }, d: {} });
  const { nodes, edges } = surroundings(b, "links");
  assert.deepEqual(titles(nodes), ["b", "c", "a"]);
  assert.deepEqual(arrows(edges), ["b>c", "a>b"]);
});

test("reliance points at the foundation, from whichever end it is followed", () => {
  const { a, c } = graphOf({ a: { reliesOn: ["b"] }, b: { reliesOn: ["c"] }, c: {} });
  assert.deepEqual(arrows(surroundings(a, "foundations").edges), ["a>b", "b>c"]);
  assert.deepEqual(arrows(surroundings(c, "dependants").edges), ["b>c", "a>b"]);
});
