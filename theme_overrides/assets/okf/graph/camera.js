// Maps the graph's coordinates to the canvas's CSS pixels.

const MAX_SCALE = 7;
const MAX_FITTED_SCALE = 3.5;
const GLIDE_MS = 280;

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** The box around nodes or clusters. */
function bounds(items) {
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { x, y, radius = 0 } of items) {
    box.left = Math.min(box.left, x - radius);
    box.right = Math.max(box.right, x + radius);
    box.top = Math.min(box.top, y - radius);
    box.bottom = Math.max(box.bottom, y + radius);
  }
  return box;
}

/** A view is a centre and the `span` across the canvas's shorter side, so it suits any screen. */
export class Camera {
  width = 1;
  height = 1;
  view = { x: 0, y: 0, span: 1 };
  #glide = 0;

  constructor(world, onMove) {
    this.world = world;
    this.limits = bounds(world);
    this.onMove = onMove;
  }

  get #side() {
    return Math.min(this.width, this.height);
  }

  get scale() {
    return this.#side / this.view.span;
  }

  project({ x, y }) {
    const { scale, view } = this;
    return { x: (x - view.x) * scale + this.width / 2, y: (y - view.y) * scale + this.height / 2 };
  }

  sees({ x, y, radius = 0 }, margin = 0) {
    const { scale, view } = this;
    return (
      (Math.abs(x - view.x) - radius) * scale < this.width / 2 + margin &&
      (Math.abs(y - view.y) - radius) * scale < this.height / 2 + margin
    );
  }

  /** The view that holds these nodes or clusters, with room for labels. */
  framing(items = this.world) {
    const { left, right, top, bottom } = bounds(items);
    const across = Math.max(this.width * (items[0].radius ? 0.94 : 0.72), 1);
    const down = Math.max(this.height - (items[0].radius ? 48 : 90), 1);
    const scale = Math.min(across / (right - left), down / (bottom - top), MAX_FITTED_SCALE);
    return { x: (left + right) / 2, y: (top + bottom) / 2, span: this.#side / scale };
  }

  #allowed(span) {
    return clamp(span, this.#side / MAX_SCALE, this.framing().span * 1.5);
  }

  #show({ x, y, span }) {
    const { left, right, top, bottom } = this.limits;
    this.view = { x: clamp(x, left, right), y: clamp(y, top, bottom), span: this.#allowed(span) };
    this.onMove();
  }

  stop() {
    cancelAnimationFrame(this.#glide);
  }

  jump(view) {
    this.stop();
    this.#show(view);
  }

  glide(to) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return this.jump(to);
    this.stop();
    const [from, start] = [this.view, performance.now()];
    const step = () => {
      const done = 1 - (1 - Math.min(1, (performance.now() - start) / GLIDE_MS)) ** 3;
      const between = (key) => from[key] + (to[key] - from[key]) * done;
      if (done < 1) this.#glide = requestAnimationFrame(step);
      this.#show({ x: between("x"), y: between("y"), span: between("span") });
    };
    step();
  }

  pan(right, down) {
    const { scale, view } = this;
    this.jump({ x: view.x - right / scale, y: view.y - down / scale, span: view.span });
  }

  /** Keeps what is under the point in place. */
  zoom(factor, point = { x: this.width / 2, y: this.height / 2 }) {
    const { view } = this;
    const span = this.#allowed(view.span / factor);
    const shift = (view.span - span) / this.#side;
    this.jump({
      x: view.x + (point.x - this.width / 2) * shift,
      y: view.y + (point.y - this.height / 2) * shift,
      span,
    });
  }
}
