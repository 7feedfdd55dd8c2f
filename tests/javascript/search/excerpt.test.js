import assert from "node:assert/strict";
import { test } from "node:test";
import { excerpt } from "../../../theme_overrides/assets/okf/search/excerpt.js";

const shown = (parts) =>
  parts.map((p) => (p.isMatch ? `[${p.text}]` : p.isStruck ? `~${p.text}~` : p.text)).join("");

const term = (text, more) => {
  const words = text.split(" ");
  return { words, spellings: words, weight: 1, ...more };
};
const quote = (lines, ...terms) => shown(excerpt([["", lines]], terms).parts);
const filler = (count) => "word ".repeat(count);

test("a match is marked without the punctuation around it", () => {
  assert.equal(
    quote(["Gross (Margin), in C++."], term("margin"), term("cplusplus")),
    "Gross ([Margin]), in [C++].",
  );
});

test("a matched pair marks both of its characters", () => {
  assert.equal(quote(["开放知识格式"], term("知识")), "开放[知识]格式");
});

test("the words of a phrase count only together", () => {
  assert.equal(quote(["Net sales.", "The net cost."], term("net cost")), "The [net] [cost].");
});

test("a late match has a short lead, and both cuts are shown", () => {
  const text = quote([`${filler(100)}cost ${filler(100)}`], term("cost"));
  assert.match(text, /^… (word ){6,8}\[cost\]( word){38,42}…$/);
});

test("different words together beat one word repeated", () => {
  assert.equal(quote(["cost cost cost", "net cost"], term("net"), term("cost")), "[net] [cost]");
});

test("the opening is quoted if the title has every word", () => {
  assert.equal(quote(["First.", "The cost."], term("cost", { isTitled: true })), "First.");
});

test("struck text stays struck, even where it is cut", () => {
  assert.equal(
    quote(["A loan runs \x0314\x03 30 days."], term("loan")),
    "A [loan] runs ~14~ 30 days.",
  );
  assert.match(quote([`\x03${filler(100)}\x03 loan`], term("loan")), /^…~ word .*~ \[loan\]$/);
});

test("a row comes under its table's header, and leads to its section", () => {
  const table = (...rows) => [...rows.map((cells) => `\x02${cells.join("\x02")}`), "\x02"];
  const lines = [
    ...table(["A"], ["b"]),
    ...table(["Case", "By"], ["Storm", "Any"], ["Injury", "Lead"]),
  ];
  const { rows, anchor } = excerpt([["cases", ["Cases", ...lines]]], [term("injury")]);
  assert.deepEqual(
    rows.map((cells) => cells.map(shown).join("|")),
    ["Case|By", "[Injury]|Lead"],
  );
  assert.equal(anchor, "cases");
});

test("one huge word is cut, and an empty page has no excerpt", () => {
  assert.equal(quote(["x".repeat(5000)]), `${"x".repeat(240)}…`);
  assert.equal(quote([]), "");
});
