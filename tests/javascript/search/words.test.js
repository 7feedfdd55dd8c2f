import assert from "node:assert/strict";
import { test } from "node:test";
import {
  fold,
  isPhrase,
  leastOf,
  restore,
  termsOf,
} from "../../../theme_overrides/assets/okf/search/words.js";

test("punctuation parts a query's terms", () => {
  assert.deepEqual(termsOf("SUM(o.order_id)"), ["SUM", "o", "order_id"]);
  assert.deepEqual(termsOf("?! --"), []);
});

test("a number and a contraction stay whole", () => {
  assert.deepEqual(termsOf("3.5 1,000 v.2 7. don't"), ["3.5", "1,000", "v", "2", "7", "don't"]);
});

test("text without spaces becomes overlapping pairs", () => {
  assert.deepEqual(termsOf("OKF知识格式v2"), ["OKF", "知识", "识格", "格式", "v2"]);
  assert.deepEqual(termsOf("知"), ["知"]);
  assert.deepEqual(termsOf("𠮷野家"), ["𠮷野", "野家"]);
});

test("a phrase is a query that is wholly in quotes", () => {
  for (const query of ['"net cost"', " “net cost” "]) assert.equal(isPhrase(query), true, query);
  for (const query of ['"net" cost', 'net "cost"', '""'])
    assert.equal(isPhrase(query), false, query);
});

test("folding drops case, accents and punctuation", () => {
  assert.equal(fold("  Café’s ORDER_ID (ｖ２) "), "cafes order id v2");
  assert.equal(fold("OKF知识v2"), "okf 知识 v2");
});

test("a term may shrink to a stem, but only in its last part", () => {
  assert.equal(leastOf("Policies"), "pol");
  assert.equal(leastOf("tensorboard"), "tensorboa");
  assert.equal(leastOf("order_id"), "orderid");
});

test("an indexed word is restored with the gap that its author left", () => {
  assert.deepEqual(restore("net"), { text: "net", gap: " " });
  assert.deepEqual(restore("SUM(`~"), { text: "SUM(", gap: "" });
  assert.deepEqual(restore("𠮷野"), { text: "𠮷", gap: "", overlaps: true });
});
