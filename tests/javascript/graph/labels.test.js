import assert from "node:assert/strict";
import { test } from "node:test";
import { Labels } from "../../../theme_overrides/assets/okf/graph/labels.js";

/** Labels on a canvas of 400 by 300, where every character is 6 pixels wide. */
function newLabels(covered = []) {
  const measureText = (text) => ({ width: 6 * text.length });
  const context = { measureText, fillRect() {}, strokeText() {}, fillText() {} };
  return new Labels(context, {}, { width: 400, height: 300 }, covered);
}

const SPOT = { x: 200, y: 150, radius: 5 };

function name(labels, title, spot = SPOT, style = {}) {
  const node = { title };
  labels.beside(node, spot, style);
  return labels.placed.find(({ owner }) => owner === node);
}

test("a label is centred below its node", () => {
  const { left, right, top, bottom } = name(newLabels(), "Orders");
  assert.deepEqual([left, right, top, bottom], [179, 221, 156, 173]);
});

test("a label moves aside for another node", () => {
  const labels = newLabels();
  labels.avoid({ x: 200, y: 168, radius: 5 });
  const { left, top } = name(labels, "Orders");
  assert.deepEqual([left, top], [206, 141.5]);
});

test("a label at the rim slides onto the canvas", () => {
  const { left, top } = name(newLabels(), "Orders", { ...SPOT, x: 8 });
  assert.deepEqual([left, top], [0, 156]);
});

test("only an insistent label covers other nodes", () => {
  const labels = newLabels();
  labels.avoid({ ...SPOT, radius: 100 });
  assert.equal(name(labels, "Orders"), undefined);
  assert.equal(name(labels, "Orders", SPOT, { insistent: true }).top, 156);
});

test("a node under the buttons is not named", () => {
  const labels = newLabels([{ left: 195, right: 205, top: 145, bottom: 155 }]);
  assert.equal(name(labels, "Orders", SPOT, { insistent: true }), undefined);
});

test("in a crowd, no label overlaps another or leaves the canvas", () => {
  const labels = newLabels();
  for (let i = 0; i < 500; i++) {
    name(labels, `Table ${i}`, { x: (i * 37) % 401, y: (i * 53) % 307, radius: 3 });
  }
  assert.ok(labels.placed.length > 30);
  for (const [i, a] of labels.placed.entries()) {
    assert.ok(a.left > -1 && a.right < 401 && a.top > -1 && a.bottom < 301, a.owner.title);
    for (const b of labels.placed.slice(0, i)) {
      const apart =
        a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
      assert.ok(apart, `${a.owner.title} overlaps ${b.owner.title}`);
    }
  }
});

test("a long title is wrapped whole, and one that fits nowhere is cut between characters", () => {
  const lines = (title) => name(newLabels(), title).lines;
  assert.deepEqual(lines("Monthly recurring revenue"), ["Monthly recurring revenue"]);
  assert.deepEqual(lines("Monthly recurring revenue by sales region"), [
    "Monthly recurring revenue",
    "by sales region",
  ]);
  assert.deepEqual(lines("𠮷".repeat(50)), [`${"𠮷".repeat(29)}…`]);
});

test("a cluster's note is shown only on a wide disc", () => {
  const lines = (radius) => {
    const labels = newLabels();
    labels.upon({}, { ...SPOT, radius }, "Orders by day", "12 concepts");
    return labels.placed[0].lines;
  };
  assert.deepEqual(lines(30), ["Orders by", "day"]);
  assert.deepEqual(lines(60), ["Orders by day", "12 concepts"]);
});
