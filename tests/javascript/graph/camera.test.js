import assert from "node:assert/strict";
import { test } from "node:test";
import { Camera } from "../../../theme_overrides/assets/okf/graph/camera.js";

const WORLD = [
  { x: -1000, y: -500 },
  { x: 1000, y: 500 },
];

/** A canvas of 800 by 400 that shows the origin at two pixels a unit. */
function newCamera() {
  globalThis.cancelAnimationFrame = () => {};
  const view = { x: 0, y: 0, span: 200 };
  return Object.assign(new Camera(WORLD, () => {}), { width: 800, height: 400, view });
}

function assertNear(actual, expected) {
  assert.ok(Math.abs(actual - expected) < 1e-9, `${actual} is not ${expected}`);
}

test("the span lies across the shorter side", () => {
  const camera = newCamera();
  assert.deepEqual(camera.project({ x: 10, y: -100 }), { x: 420, y: 0 });
  Object.assign(camera, { width: 400, height: 800 });
  assert.deepEqual(camera.project({ x: -100, y: 10 }), { x: 0, y: 420 });
});

test("an item is seen if its rim or the margin reaches the canvas", () => {
  const camera = newCamera();
  assert.equal(camera.sees({ x: 199, y: 99 }), true);
  assert.equal(camera.sees({ x: -201, y: 0 }), false);
  assert.equal(camera.sees({ x: 0, y: 105 }), false);
  assert.equal(camera.sees({ x: 0, y: 105, radius: 6 }), true);
  assert.equal(camera.sees({ x: 0, y: 105 }, 11), true);
});

test("framing centres nodes, and leaves room at the sides for labels", () => {
  const camera = newCamera();
  const nodes = [
    { x: 100, y: 0 },
    { x: 900, y: 40 },
  ];
  camera.jump(camera.framing(nodes));
  assert.deepEqual([camera.view.x, camera.view.y], [500, 20]);
  assertNear(camera.project(nodes[0]).x, 112);
});

test("framing holds a cluster's whole disc", () => {
  const camera = newCamera();
  camera.jump(camera.framing([{ x: 0, y: 0, radius: 300 }]));
  assertNear(camera.project({ x: 0, y: -300 }).y, 24);
});

test("a single node is framed at a finite scale", () => {
  const camera = newCamera();
  camera.jump(camera.framing([{ x: 5, y: 5 }]));
  assertNear(camera.scale, 3.5);
});

test("the map follows a drag, but can't be dragged away", () => {
  const camera = newCamera();
  camera.pan(30, -10);
  assert.deepEqual(camera.project({ x: 0, y: 0 }), { x: 430, y: 190 });
  camera.pan(1e6, -1e6);
  assert.deepEqual(camera.view, { x: -1000, y: 500, span: 200 });
});

test("zooming keeps what is under the pointer in place, at the limit too", () => {
  const node = { x: 50, y: -20 };
  for (const [factor, scale] of [
    [2, 4],
    [0.5, 1],
    [1000, 7],
  ]) {
    const camera = newCamera();
    camera.zoom(factor, { x: 500, y: 160 });
    assertNear(camera.scale, scale);
    assertNear(camera.project(node).x, 500);
    assertNear(camera.project(node).y, 160);
  }
});

test("zooming out stops a little beyond the whole graph", () => {
  const camera = newCamera();
  camera.zoom(1e-6);
  assertNear(camera.view.span, camera.framing().span * 1.5);
});

test("a glide slows down, and ends on its target", (t) => {
  const camera = newCamera();
  const frames = [];
  let time = 0;
  t.mock.method(performance, "now", () => time);
  globalThis.matchMedia = () => ({ matches: false });
  globalThis.requestAnimationFrame = (frame) => frames.push(frame);

  camera.glide({ x: 80, y: 0, span: 280 });
  time = 140;
  frames.pop()();
  assert.deepEqual(camera.view, { x: 70, y: 0, span: 270 });
  time = 1000;
  frames.pop()();
  assert.deepEqual(camera.view, { x: 80, y: 0, span: 280 });
  assert.deepEqual(frames, []);
});

test("a reader who wants less motion gets no glide", () => {
  const camera = newCamera();
  globalThis.matchMedia = () => ({ matches: true });
  camera.glide({ x: 80, y: 0, span: 280 });
  assert.deepEqual(camera.view, { x: 80, y: 0, span: 280 });
});
