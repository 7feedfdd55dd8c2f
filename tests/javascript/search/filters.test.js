import assert from "node:assert/strict";
import { test } from "node:test";
import { options } from "../../../theme_overrides/assets/okf/search/filters.js";
import { STABLE, STALE } from "../support/standings.js";

function labels(name, pages, chosen = "") {
  return options(name, pages, chosen).map(({ label }) => label);
}

test("values are counted, and listed by label", () => {
  const pages = [{ tags: ["Sales", "finance"] }, { tags: ["Sales"] }, { tags: [] }];
  assert.deepEqual(labels("tag", pages), ["finance (1)", "Sales (2)"]);
});

test("a page without a type adds no option", () => {
  assert.deepEqual(labels("type", [{ type: null }, { type: "Table" }]), ["Table (1)"]);
});

test("the chosen value stays on offer when no hit has it", () => {
  assert.deepEqual(options("tier", [], "unverified"), [
    { value: "unverified", label: "Unverified (0)" },
  ]);
});

test("freshness follows the clock", () => {
  const pages = [STALE, STABLE, STABLE].map((standing) => ({ standing }));
  assert.deepEqual(labels("freshness", pages), ["Not stale (2)", "Stale (1)"]);
});

test("a bundle's own status is shown as it is written", () => {
  assert.deepEqual(labels("status", [{ standing: { status: "constructor" } }]), [
    "constructor (1)",
  ]);
});

test("every value is offered, however rare", () => {
  const rare = Array.from({ length: 300 }, (_, i) => `rare-${i}`);
  const offered = labels("tag", [{ tags: [...rare, "usual"] }, { tags: ["usual"] }]);
  assert.deepEqual(offered.slice(-2), ["rare-299 (1)", "usual (2)"]);
});

test("a page whose date can't be read is neither stale nor not", () => {
  assert.deepEqual(labels("freshness", [{ standing: { freshness: "unreadable" } }]), []);
});

test("any warning that holds is on offer", () => {
  const standing = { warnings: { outdated: true, stale: "2999-01-01T00:00:00Z" } };
  assert.deepEqual(labels("warning", [{ standing }]), ["Review outdated (1)"]);
});
