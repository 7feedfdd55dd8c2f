import assert from "node:assert/strict";
import { test } from "node:test";
import { layers, MAX_IN_LAYER } from "../../../theme_overrides/assets/okf/graph/layers.js";
import { graphOf } from "../support/graph.js";
import { DEPRECATED } from "../support/standings.js";

const names = ({ columns }) =>
  columns.map((column) => column.map(({ node }) => node?.title ?? "").sort());

test("an arrow that skips a layer gets a gap in it", () => {
  const { mart } = graphOf({
    raw: {},
    staged: { reliesOn: ["raw"] },
    mart: { reliesOn: ["raw", "staged"] },
    report: { reliesOn: ["mart"] },
  });
  const found = layers(mart);
  assert.deepEqual(names(found), [["raw"], ["", "staged"], ["mart"], ["report"]]);
  assert.equal(found.arrows.length, 5);
});

test("a concept on a circle is shown once", () => {
  const { a } = graphOf({ a: { reliesOn: ["b"] }, b: { reliesOn: ["c"] }, c: { reliesOn: ["a"] } });
  assert.deepEqual(names(layers(a)), [["c"], ["b"], ["a"]]);
});

test("a full layer keeps the concept that the warning comes from", () => {
  const many = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`table ${n}`, {}]));
  const sources = { ...many, retired: { standing: DEPRECATED } };
  const found = layers(graphOf({ ...sources, top: { reliesOn: Object.keys(sources) } }).top);
  assert.ok(names(found)[0].includes("retired"));
  assert.equal(found.more.foundations, 21 - MAX_IN_LAYER);
});

test("the source of a warning is drawn however far away it is", () => {
  const chain = Array.from({ length: 12 }, (_, n) => [`t${n}`, { reliesOn: [`t${n + 1}`] }]);
  const failing = { standing: { warnings: { failing: true } } };
  const found = layers(graphOf({ ...Object.fromEntries(chain), t12: failing }).t0);
  assert.deepEqual([names(found)[0], found.arrows.length], [["t12"], 12]);
});
