import assert from "node:assert/strict";
import { test } from "node:test";
import { matching, options } from "../../../theme_overrides/assets/okf/graph/filters.js";
import { NO_FILTERS } from "../../../theme_overrides/assets/okf/graph/state.js";
import { graphOf, titles } from "../support/graph.js";
import { DEPRECATED, OUTDATED, REVIEWED, STALE } from "../support/standings.js";

const found = (concepts, state) =>
  titles(matching(graphOf(concepts).graph, { ...NO_FILTERS, ...state }));
const labels = (concepts, filter, chosen = "") =>
  options(graphOf(concepts).graph, filter, chosen).map(({ label }) => label);

const MIXED = {
  plain: {},
  stale: { standing: STALE },
  outdated: { standing: OUTDATED },
  reviewed: { standing: REVIEWED },
  metric: { standing: REVIEWED, type: "Metric" },
};

test("a concept must pass every filter that is set", () => {
  assert.deepEqual(found(MIXED, {}), Object.keys(MIXED));
  assert.deepEqual(found(MIXED, { tier: "human-reviewed" }), ["reviewed", "metric"]);
  assert.deepEqual(found(MIXED, { tier: "human-reviewed", type: "Table" }), ["reviewed"]);
  assert.deepEqual(found(MIXED, { type: "Metric", find: "plain" }), []);
});

test("outdated counts as a status, and so does stale in an old link", () => {
  assert.deepEqual(found(MIXED, { freshness: "stale" }), ["stale"]);
  assert.deepEqual(found(MIXED, { status: "stale" }), ["stale"]);
  assert.deepEqual(found(MIXED, { status: "review-outdated" }), ["outdated"]);
  assert.deepEqual(labels(MIXED, "status"), ["Stable (5)", "Review outdated (1)"]);
});

test("find puts the exact title first, then other titles, paths and deprecated concepts", () => {
  const concepts = {
    "Cost, old": { standing: DEPRECATED },
    Fuel: { url: "Cost/fuel/" },
    "Net cost": {},
    "Cost centre": {},
    Cost: { standing: DEPRECATED },
    Revenue: {},
  };
  assert.deepEqual(found(concepts, { find: "cost" }), [
    "Cost",
    "Cost centre",
    "Net cost",
    "Fuel",
    "Cost, old",
  ]);
});

test("find needs every word, in any order, case or accent", () => {
  const concepts = { "Café sales": { url: "a/" }, Sales: {} };
  assert.deepEqual(found(concepts, { find: " SALES  cafe " }), ["Café sales"]);
});

test("types are offered by name, without the empty one", () => {
  assert.deepEqual(labels({ ...MIXED, untyped: { type: "" } }, "type"), [
    "Metric (1)",
    "Table (4)",
  ]);
});

test("a value from an old link is offered though nothing has it", () => {
  assert.deepEqual(options(graphOf({ a: {} }).graph, "status", "draft"), [
    { value: "stable", label: "Stable (1)" },
    { value: "draft", label: "Draft (0)" },
  ]);
  assert.deepEqual(labels({ a: {} }, "type", "View"), ["Table (1)", "View (0)"]);
});

test("a concept that is stale by status and by date is counted once", () => {
  assert.deepEqual(labels({ a: { standing: { ...STALE, status: "stale" } } }, "status", "stale"), [
    "Stale (1)",
  ]);
});
