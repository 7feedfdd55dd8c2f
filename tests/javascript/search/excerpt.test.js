import assert from "node:assert/strict";
import { test } from "node:test";
import { excerpt } from "../../../theme_overrides/assets/okf/search/excerpt.js";
import { END } from "../../../theme_overrides/assets/okf/search/words.js";

const shown = (parts) =>
  parts
    .map(({ text, isMatch }) => (isMatch ? `[${text}]` : text))
    .join("")
    .trimEnd();

/** The excerpt of indexed text, with its matches in brackets. A star marks each matched word. */
function quote(indexed, fromStart = false) {
  const words = `${indexed} ${END}`.split(/\s+/);
  const locations = words.flatMap((word, at) => (word.startsWith("*") ? [at] : []));
  const ofTerm = (start) => locations.filter((at) => words[at].toLowerCase().startsWith(start));
  const terms = new Set(locations.map((at) => words[at].toLowerCase().slice(0, 4)));
  const plain = words.map((word) => word.replace("*", ""));
  return shown(excerpt(plain, locations, fromStart ? [] : [...terms].map(ofTerm)).parts);
}

const filler = (count) => "word ".repeat(count);

test("a match is marked without the punctuation around it", () => {
  assert.equal(quote("Gross *(margin), by month."), "Gross ([margin]), by month.");
});

test("words that were parted for the index are joined again", () => {
  assert.equal(quote("SUM(`~ o.`~ *order_id) rows"), "SUM(o.[order_id]) rows");
});

test("a matched pair marks both of its characters, once", () => {
  assert.equal(quote("开放 放知 *知识 识格 格式 式"), "开放[知识]格式");
});

test("a late match has a short lead, and both cuts are shown", () => {
  assert.equal(quote(`${filler(100)}*cost ${filler(100)}`), `… ${filler(8)}[cost] ${filler(29)}…`);
});

test("a match near the start keeps the start", () => {
  assert.equal(quote(`${filler(11)}*cost`), `${filler(11)}[cost]`);
});

test("different words together beat one word repeated", () => {
  const text = `*cost *costs *Cost ${filler(100)}*net *cost`;
  assert.equal(quote(text), `… ${filler(8)}[net] [cost]`);
});

test("of two passages that are as good, the first is quoted", () => {
  assert.equal(quote(`*cost ${filler(100)}*cost`), `[cost] ${filler(37)}…`);
});

test("the opening is quoted if the title has every word", () => {
  assert.equal(quote(`${filler(100)}*cost`, true), `${filler(38)}…`);
});

test("what follows the end of the text is never quoted", () => {
  assert.equal(shown(excerpt(["Body.", END, "tag"], [2], [[2]]).parts), "Body.");
  assert.deepEqual(excerpt([END, "tag"], [1], [[1]]).parts, []);
});

test("one huge word is cut", () => {
  assert.equal(quote("x".repeat(5000)), "x".repeat(190));
});
