import assert from "node:assert/strict";
import { test } from "node:test";
import { Vocabulary } from "../../../theme_overrides/assets/okf/search/vocabulary.js";

const vocabulary = new Vocabulary(["table", "", "cable", "policy", "language", "languages", "tax"]);
const read = (typed) => {
  const { spellings, isCorrected } = vocabulary.termFor(typed);
  return spellings.join() + (isCorrected ? "?" : "");
};

test("a start or another form of a word is no slip", () => {
  assert.deepEqual(["cable", "langu", "policies"].map(read), [
    "cable",
    "language,languages",
    "policy",
  ]);
});

test("a long word may have two slips, a short one has one, and the commonest word wins", () => {
  assert.deepEqual(["lnagauge", "plicy", "fable", "pliyc"].map(read), [
    "language?",
    "policy?",
    "table?",
    "pliyc",
  ]);
});

test("a name and a very short word are left alone", () => {
  assert.deepEqual(["table_", "table2", "tux"].map(read), ["table_", "table2", "tux"]);
});
