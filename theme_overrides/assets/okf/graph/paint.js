// Draws one frame of the map, in as much detail as the zoom leaves room for.
import { format, text } from "../site.js";
import { circle, drawEdge, drawGlyph } from "./glyph.js";
import { Labels } from "./labels.js";

/** Below this many pixels between neighbours, a large graph shows clusters instead of concepts. */
export const DETAIL_PITCH = 15;
const MAX_PLAIN_NODES = 250;
const MAX_EDGES = 1000;
const MAX_ARROWS = 120;
const MAX_LABELS_TRIED = 350;
const CROWD = 150;
const FADED = 0.16;

/**
 * `scene` has the `selected` and `hovered` node, the `matches` of the filters and the selection's
 * `focus`. Returns what can be pointed at: the `spots` of nodes, and the `labels`.
 */
export function paint(context, palette, camera, graph, scene, covered) {
  const pitch = camera.scale * graph.spacing;
  const overview = graph.nodes.length > MAX_PLAIN_NODES && pitch < DETAIL_PITCH;
  const { selected, hovered, matches, focus } = scene;
  const lit = focus?.nodes ?? matches;
  const frame = { context, palette, camera, graph, pitch, lit, overview };
  const clusters = graph.clusters.filter((cluster) => camera.sees(cluster));
  const visible = graph.nodes.filter((node) => camera.sees(node, 20));
  const bright = lit ? [...lit].filter((node) => camera.sees(node, 20)) : visible;
  // In an overview, a few lit nodes stand out at full size; many are dots like the rest.
  const distinct = !overview || (lit && bright.length <= MAX_PLAIN_NODES) ? bright : [];
  const spots = new Map(distinct.map((node) => [node, spotOf(frame, node)]));
  if (selected) spots.set(selected, spotOf(frame, selected));

  context.clearRect(0, 0, camera.width, camera.height);
  context.lineJoin = "round";
  if (overview && !lit) drawBridges(frame);
  if (graph.clusters.length > 1)
    for (const cluster of clusters) drawDisc(frame, cluster, cluster === hovered);
  if (!overview && !focus) drawBackgroundEdges(frame, spots);
  if (lit)
    drawDots(
      frame,
      visible.filter((node) => !lit.has(node)),
      FADED,
    );
  if (focus) drawEdges(frame, focus.edges, palette.link, 1);
  if (overview)
    drawDots(
      frame,
      bright.filter((node) => !spots.has(node)),
      lit ? 1 : 0.45,
    );
  if (scene.preview) drawEdges(frame, scene.preview.edges, palette.text, 0.7);
  context.globalAlpha = 1;
  for (const [node, spot] of spots) {
    drawGlyph(context, palette, spot, spot.radius, palette.ofKind(node.kind), node.standing);
  }

  const labels = new Labels(context, palette, camera, covered);
  for (const spot of spots.values()) labels.avoid(spot);
  if (selected) {
    const ring = drawRing(frame, spots.get(selected), palette.link);
    labels.beside(selected, ring, { bold: true, insistent: true });
  }
  if (overview && !distinct.length) labelClusters(frame, labels, clusters);
  labelNodes(
    labels,
    [...spots].filter(([node]) => node !== selected),
  );
  if (hovered !== selected && spots.has(hovered))
    drawRing(frame, spots.get(hovered), palette.muted);
  return { overview, spots, labels: labels.placed };
}

function spotOf({ camera, pitch, overview }, node) {
  const plain = Math.min(8, Math.max(overview ? 3.5 : 2.5, pitch * 0.22));
  return {
    ...camera.project(node),
    radius: plain * Math.min(1.7, 0.85 + Math.log2(1 + node.degree) / 9),
  };
}

function drawDisc({ context, palette, camera, lit, overview }, cluster, hovered) {
  const { x, y } = camera.project(cluster);
  circle(context, x, y, cluster.radius * camera.scale);
  context.globalAlpha = 1;
  context.fillStyle = palette.page;
  context.fill();
  const tinted = overview && !lit;
  context.fillStyle = context.strokeStyle = tinted ? palette.ofKind(cluster.kind) : palette.muted;
  context.globalAlpha = (tinted ? 0.1 : 0.05) + (hovered ? 0.12 : 0);
  context.fill();
  context.lineWidth = 1;
  context.globalAlpha = hovered ? 0.9 : tinted ? 0.45 : 0.18;
  context.stroke();
}

function drawBridges({ context, palette, camera, graph }) {
  context.strokeStyle = palette.muted;
  context.globalAlpha = 0.2;
  for (const { from, to, count } of graph.bridges) {
    const [start, end] = [camera.project(from), camera.project(to)];
    context.lineWidth = Math.min(4, 0.5 + Math.log2(count) / 3);
    context.beginPath();
    context.moveTo(start.x, start.y);
    context.lineTo(end.x, end.y);
    context.stroke();
  }
}

function drawDots({ context, palette, camera, pitch }, nodes, alpha) {
  const radius = Math.min(6, Math.max(0.7, pitch * (pitch < DETAIL_PITCH ? 0.34 : 0.22)));
  context.globalAlpha = alpha;
  let colour;
  for (const node of nodes) {
    const { x, y } = camera.project(node);
    if (colour !== palette.ofKind(node.kind))
      context.fillStyle = colour = palette.ofKind(node.kind);
    // At this size a square looks the same as a circle, and costs far less.
    if (radius < 1.6) context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    else {
      circle(context, x, y, radius);
      context.fill();
    }
  }
}

/** The edges among the concepts in view; failing that, those inside clusters; failing that, none. */
function drawBackgroundEdges(frame, spots) {
  const among = [...spots.keys()].flatMap((from) =>
    from.outgoing.filter((to) => spots.has(to)).map((to) => [from, to]),
  );
  const edges =
    among.length <= MAX_EDGES ? among : among.filter(([from, to]) => from.cluster === to.cluster);
  if (edges.length <= MAX_EDGES) drawEdges(frame, edges, frame.palette.muted, 0.7);
}

/** Past MAX_EDGES, an even sample looks the same as the whole. */
function drawEdges(frame, edges, colour, strength) {
  const { context } = frame;
  const step = Math.ceil(edges.length / MAX_EDGES);
  context.strokeStyle = context.fillStyle = colour;
  context.globalAlpha = strength * Math.min(0.8, Math.max(0.1, 5 / Math.sqrt(edges.length)));
  for (let index = 0; index < edges.length; index += step) {
    const [from, to] = edges[index];
    const style = { relies: from.foundations.includes(to), arrow: edges.length <= MAX_ARROWS };
    drawEdge(context, spotOf(frame, from), spotOf(frame, to), style);
  }
}

function drawRing({ context }, spot, colour) {
  const radius = spot.radius * 1.25 + 4;
  circle(context, spot.x, spot.y, radius);
  context.lineWidth = 2;
  context.strokeStyle = colour;
  context.stroke();
  return { ...spot, radius };
}

/** A cluster is named after its most linked concept. */
function labelClusters({ camera, lit }, labels, clusters) {
  const named = clusters
    .map((cluster) => [
      cluster,
      lit ? cluster.members.filter((node) => lit.has(node)) : cluster.members,
    ])
    .filter(([, members]) => members.length)
    .sort(([, a], [, b]) => b[0].degree - a[0].degree);
  for (const [cluster, members] of named) {
    const disc = { ...camera.project(cluster), radius: cluster.radius * camera.scale };
    labels.upon(
      cluster,
      disc,
      members[0].title,
      format(text.graph.map.cluster, { count: members.length }),
    );
  }
}

function labelNodes(labels, spots) {
  spots.slice(0, MAX_LABELS_TRIED).forEach(([node, spot], rank) => {
    const isHub = node === node.cluster.members[0] && node.degree > 1;
    // In a crowd, a hub would never find a spot free of glyphs.
    const insistent = spots.length > CROWD && (isHub || rank < 3);
    labels.beside(node, spot, { bold: isHub, insistent });
  });
}
