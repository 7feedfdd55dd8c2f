import assert from "node:assert/strict";
import { test } from "node:test";
import { holds, valuesOf } from "../../theme_overrides/assets/okf/review.js";
import { FUTURE, NOW, PAST } from "./support/standings.js";

test("a reason applies from its start until just before its end", () => {
  assert.equal(holds(["due", NOW, FUTURE]), true);
  assert.equal(holds(["due", PAST, NOW]), false);
  assert.equal(holds(["stale", FUTURE, null]), false);
});

test("a missing bound is no limit", () => {
  assert.equal(holds(["never_reviewed", null, null]), true);
  assert.equal(holds(["stale", PAST, null]), true);
  assert.equal(holds(["due", null, FUTURE]), true);
});

test("a task is found under its folder and under each one above it", () => {
  assert.deepEqual(valuesOf({ folder: "a/b/c" }, "folder"), ["a", "a/b", "a/b/c"]);
  assert.deepEqual(valuesOf({ folder: "" }, "folder"), []);
});

test("other filters take the value whole", () => {
  assert.deepEqual(valuesOf({ type: "Input/Output" }, "type"), ["Input/Output"]);
  assert.deepEqual(valuesOf({ reviewer: null }, "reviewer"), []);
});
