import assert from "node:assert/strict";
import { test } from "node:test";
import { Vocabulary } from "../../../theme_overrides/assets/okf/search/vocabulary.js";

const rare = Array.from({ length: 90 }, (_, n) => "q".repeat(n + 2));
const lines = ["unity", "table tables", "cable", "policy", "language", "mark", "margin", "tax"];
const vocabulary = new Vocabulary([...lines, ...rare, "untyped"]);
const corrected = (words, isBeingTyped) => words.map((w) => vocabulary.correction(w, isBeingTyped));

test("a word has its forms, even in one that no page has", () => {
  assert.deepEqual(vocabulary.forms("tables"), ["table", "tables"]);
  assert.deepEqual(vocabulary.forms("policies"), ["policies", "policy"]);
});

test("a long word may have two slips, a short one has one, and the commonest word wins", () => {
  const typed = ["lnagauge", "plicy", "fable", "pliyc"];
  assert.deepEqual(corrected(typed), ["language", "policy", "table", undefined]);
});

test("a word that is being typed is completed, unless a correction is far commoner", () => {
  assert.deepEqual(corrected(["marg", "unty"], true), [undefined, "unity"]);
  assert.deepEqual(corrected(["marg"], false), ["mark"]);
});

test("a word with a digit and a very short word are left alone", () => {
  assert.deepEqual(corrected(["table2", "tux"]), [undefined, undefined]);
});
