// Turns mouse, touch and keyboard input on the canvas into moves of the camera, taps and hovers.

const TAP_SLOP = 6;
const KEY_STEP = 80;
export const ZOOM_STEP = 1.6;

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export function listenForGestures(
  canvas,
  camera,
  { tap, hover, open, fit, pickMiddle, moved },
  signal,
) {
  const on = (type, handler) => canvas.addEventListener(type, handler, { signal, passive: false });
  const pointOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  const pointers = new Map();
  let dragged = false;

  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    dragged = pointers.size > 1;
  });

  on("pointermove", (event) => {
    const [before, point] = [pointers.get(event.pointerId), pointOf(event)];
    if (!before) return hover(point);
    if (!dragged && distance(before, point) < TAP_SLOP) return;
    dragged = true;
    pointers.set(event.pointerId, point);
    const other = [...pointers.values()].find((each) => each !== point);
    if (other) {
      const middle = { x: (before.x + other.x) / 2, y: (before.y + other.y) / 2 };
      camera.zoom((distance(point, other) || 1) / (distance(before, other) || 1), middle);
    }
    camera.pan((point.x - before.x) / pointers.size, (point.y - before.y) / pointers.size);
    moved();
  });

  on("pointerup", (event) => pointers.delete(event.pointerId));
  on("pointercancel", (event) => pointers.delete(event.pointerId));
  on("pointerleave", () => hover());
  // The first click of a double click may move the map, so the second one's position means nothing.
  on("click", (event) => dragged || (event.detail === 2 ? open() : tap(pointOf(event))));

  on("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A trackpad's pinch arrives as a wheel with Ctrl held, in much smaller steps.
    const rate = event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.002;
    camera.zoom(Math.exp(-pixels * rate), pointOf(event));
    moved();
  });

  const moves = new Map([
    ["ArrowLeft", () => camera.pan(KEY_STEP, 0)],
    ["ArrowRight", () => camera.pan(-KEY_STEP, 0)],
    ["ArrowUp", () => camera.pan(0, KEY_STEP)],
    ["ArrowDown", () => camera.pan(0, -KEY_STEP)],
    ["+", () => camera.zoom(ZOOM_STEP)],
    ["=", () => camera.zoom(ZOOM_STEP)],
    ["-", () => camera.zoom(1 / ZOOM_STEP)],
  ]);
  on("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (moves.has(event.key)) {
      moves.get(event.key)();
      moved();
    } else if (event.key === "0") fit();
    else if (event.key === "Enter") pickMiddle();
    else return;
    event.preventDefault();
  });
}
