import assert from "node:assert/strict";
import { test } from "node:test";
import {
  holds,
  sitting,
  valuesOf,
  waiting,
} from "../../../theme_overrides/assets/okf/queue/tasks.js";
import { FUTURE, NOW, PAST } from "../support/standings.js";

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

test("a task is found under each of its owners and present reasons", () => {
  const task = {
    owner: ["a", "b"],
    calls: [
      ["stale", FUTURE, null],
      ["due", PAST, FUTURE],
    ],
  };
  assert.deepEqual([valuesOf(task, "owner"), valuesOf(task, "reason")], [["a", "b"], ["due"]]);
});

test("warnings come first, and tasks keep their rank among equals", () => {
  const task = (title, ...reasons) => ({ title, calls: reasons.map((each) => [each, null, null]) });
  const tasks = [
    task("a", "never_reviewed"),
    task("b", "due"),
    task("c"),
    task("d", "outdated"),
    task("e", "never_reviewed", "stale"),
  ];
  assert.deepEqual(
    waiting(tasks).map(({ title }) => title),
    ["d", "e", "b", "a"],
  );
});

test("a sitting passes over what is too long for it, but has at least one page", () => {
  const [long, short] = [{ words: 5950 }, { words: 950 }];
  assert.deepEqual(sitting([short, long, short, short], 10), {
    chosen: [short, short],
    minutes: 10,
  });
  assert.deepEqual(sitting([long], 20), { chosen: [long], minutes: 30 });
});
