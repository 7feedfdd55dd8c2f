// The canvas: keeps it sized and drawn, and says what the reader points at.
import { text } from "../site.js";
import { Camera } from "./camera.js";
import { listenForGestures, ZOOM_STEP } from "./gestures.js";
import { surroundings } from "./model.js";
import { DETAIL_PITCH, paint } from "./paint.js";

const POINTER_REACH = 12;
const MAX_PREVIEW_DEGREE = 200;

const isCluster = (item) => Boolean(item?.members);

/** Reports `select(node)`, `open(node)`, and `moved(view)` with the view that the reader chose. */
export function createMap(parts, graph, { select, open, moved }, signal) {
  const { canvas, hint } = parts;
  const context = canvas.getContext("2d");
  const camera = new Camera(graph.clusters.length > 1 ? graph.clusters : graph.nodes, redraw);
  const scene = {};
  let palette, tapped, request;
  let drawn = { spots: new Map(), labels: [] };
  /** Where to look until the reader moves, worked out afresh for each size of canvas. */
  let aim = () => camera.framing();

  function redraw() {
    request ??= requestAnimationFrame(draw);
  }

  function draw() {
    cancelAnimationFrame(request);
    request = undefined;
    context.setTransform(canvas.width / camera.width, 0, 0, canvas.height / camera.height, 0, 0);
    drawn = paint(context, palette, camera, graph, scene, [boxOf(parts.fit.parentElement)]);
    hint.textContent = text.graph.map.overview;
    hint.hidden = !drawn.overview || drawn.spots.size > 0;
    canvas.dataset.level = drawn.overview ? "clusters" : "concepts";
  }

  function boxOf({ offsetLeft: left, offsetTop: top, offsetWidth, offsetHeight }) {
    return { left, top, right: left + offsetWidth, bottom: top + offsetHeight };
  }

  function resize() {
    if (!canvas.clientWidth || !canvas.clientHeight) return;
    Object.assign(camera, { width: canvas.clientWidth, height: canvas.clientHeight });
    canvas.width = Math.round(camera.width * devicePixelRatio);
    canvas.height = Math.round(camera.height * devicePixelRatio);
    camera.jump(aim());
    draw();
  }

  function itemAt({ x, y }, within = POINTER_REACH) {
    const label = drawn.labels.find(
      (box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom,
    );
    const gap = (item) => {
      const spot = drawn.spots.get(item) ?? camera.project(item);
      return (
        Math.hypot(spot.x - x, spot.y - y) - (spot.radius ?? (item.radius ?? 0) * camera.scale)
      );
    };
    const nearest = (items) => {
      let [best, least] = [undefined, within];
      for (const item of items) if (gap(item) < least) [best, least] = [item, gap(item)];
      return best;
    };
    if (label) return label.owner;
    return drawn.overview
      ? (nearest(drawn.spots.keys()) ?? nearest(graph.clusters))
      : nearest(graph.nodes);
  }

  function keep(view = camera.view) {
    aim = () => view;
    moved(view);
  }

  function choose(item) {
    tapped = item;
    if (!isCluster(item)) {
      keep(); // the map stays still under the pointer
      return select(item);
    }
    const view = camera.framing([item]);
    // On a small screen the whole cluster would still be too far away to show its concepts.
    const detailed = (Math.min(camera.width, camera.height) * graph.spacing) / (DETAIL_PITCH + 1);
    view.span = Math.min(view.span, detailed);
    camera.glide(view);
    keep(view);
  }

  function hover(point) {
    const item = point && itemAt(point);
    if (item === scene.hovered) return;
    scene.hovered = item;
    const previewed = item?.degree <= MAX_PREVIEW_DEGREE && item !== scene.selected;
    scene.preview = previewed ? surroundings(item, "links") : undefined;
    canvas.style.cursor = item ? "pointer" : "";
    canvas.title = (isCluster(item) ? item.members[0] : item)?.title ?? "";
    redraw();
  }

  /** Looks at some nodes, or at everything. */
  function frame(nodes) {
    aim = () => camera.framing(nodes?.length ? nodes : undefined);
    if (canvas.dataset.level) camera.glide(aim());
    moved(undefined);
  }

  const gestures = {
    tap: (point) => choose(itemAt(point)),
    pickMiddle: () => choose(itemAt({ x: camera.width / 2, y: camera.height / 2 }, Infinity)),
    open: () => tapped && !isCluster(tapped) && open(tapped),
    fit: () => {
      camera.glide(camera.framing());
      if (scene.focus || scene.matches) keep(camera.framing());
      else frame();
    },
    moved: () => keep(),
    hover,
  };
  listenForGestures(canvas, camera, gestures, signal);
  for (const [button, factor] of [
    [parts.closer, ZOOM_STEP],
    [parts.further, 1 / ZOOM_STEP],
  ]) {
    const zoom = () => {
      camera.zoom(factor);
      keep();
    };
    button.addEventListener("click", zoom, { signal });
  }
  parts.fit.addEventListener("click", gestures.fit, { signal });

  const observer = new ResizeObserver(resize);
  observer.observe(canvas);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    camera.stop();
    cancelAnimationFrame(request);
  });

  return {
    frame,
    keep(view) {
      if (canvas.dataset.level) camera.glide(view);
      keep(view);
    },
    show(changes) {
      Object.assign(scene, changes, { preview: undefined });
      if (canvas.dataset.level) redraw();
    },
    recolour(colours) {
      palette = colours;
      if (canvas.dataset.level) redraw();
    },
  };
}
