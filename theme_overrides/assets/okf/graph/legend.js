// Says what the map's colours, shapes and lines mean. It shows only those that the map uses.
import { format, h, text } from "../site.js";
import { drawEdge, drawGlyph, drawWarning, needsAttention } from "./glyph.js";
import { TYPE_COLOURS } from "./palette.js";

const SIZE = 18;
const MIDDLE = { x: SIZE / 2, y: SIZE / 2 };

function key(label, draw) {
  const pixels = Math.round(SIZE * devicePixelRatio);
  const canvas = h("canvas", { width: pixels, height: pixels, "aria-hidden": "true" });
  const context = canvas.getContext("2d");
  context.scale(pixels / SIZE, pixels / SIZE);
  draw(context);
  return h("li", {}, canvas, h("span", {}, label));
}

/** A swatch of a type's colour. */
export const swatch = (kind) =>
  h("i", { class: "okf-graph__swatch", "data-kind": Math.min(kind, TYPE_COLOURS) });

export function legend(graph, palette) {
  const words = text.graph.legend;
  const standings = [...new Set(graph.nodes.map((node) => node.standing))];
  const glyphs = (field, labels) =>
    Object.entries(labels)
      .filter(
        ([value]) => value !== "stable" && standings.some((standing) => standing[field] === value),
      )
      .map(([value, label]) =>
        key(label, (context) =>
          drawGlyph(context, palette, MIDDLE, 5.5, palette.muted, { [field]: value }),
        ),
      );
  const edge = (label, relies) =>
    key(label, (context) => {
      context.strokeStyle = context.fillStyle = palette.muted;
      drawEdge(
        context,
        { ...MIDDLE, x: -2, radius: 0 },
        { ...MIDDLE, x: SIZE + 3, radius: 0 },
        { relies, arrow: true },
      );
    });
  const others = graph.types.length - TYPE_COLOURS;
  const types =
    others > 1
      ? [...graph.types.slice(0, TYPE_COLOURS), format(words.other_types, { count: others })]
      : graph.types;
  return [
    h(
      "ul",
      {},
      types.map((name, kind) => h("li", {}, swatch(kind), h("span", {}, name))),
    ),
    h(
      "ul",
      {},
      glyphs("tier", text.trust.tier),
      glyphs("status", text.trust.status),
      standings.some(needsAttention) &&
        key(words.attention, (context) => drawWarning(context, palette, MIDDLE, 6.5)),
      graph.nodes.some((node) => node.outgoing.length) && edge(words.link, false),
      graph.nodes.some((node) => node.foundations.length) && edge(words.reliance, true),
    ),
  ];
}
