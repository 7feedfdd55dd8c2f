// Draws one concept: its colour is its type, its shape its tier, and its marks its status.
import { warningsOf } from "../site.js";

function polygon(context, x, y, radius, corners) {
  context.beginPath();
  for (const [right, down] of corners) context.lineTo(x + right * radius, y + down * radius);
  context.closePath();
}

const CORNERS = {
  "machine-confirmed": [
    [-0.88, -0.88],
    [0.88, -0.88],
    [0.88, 0.88],
    [-0.88, 0.88],
  ],
  "human-reviewed": [
    [0, -1.25],
    [1.25, 0],
    [0, 1.25],
    [-1.25, 0],
  ],
};
const TRIANGLE = [
  [0, -1.1],
  [1.1, 0.8],
  [-1.1, 0.8],
];

/** Other than for its status, which its shape shows. */
export const needsAttention = (standing) =>
  warningsOf(standing).some((name) => name !== standing.status);

export function circle(context, x, y, radius) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

export function drawGlyph(context, palette, { x, y }, radius, colour, standing) {
  const { status, tier } = standing;
  if (CORNERS[tier]) polygon(context, x, y, radius, CORNERS[tier]);
  else circle(context, x, y, radius);
  const hollow = status === "draft" || status === "deprecated";
  context.fillStyle = hollow ? palette.page : colour;
  context.fill();
  if (hollow) {
    context.lineWidth = Math.max(1, radius / 4.5);
    context.strokeStyle = colour;
    context.stroke();
  }
  if (status === "deprecated") {
    polygon(context, x, y, radius, [
      [-1, -1],
      [1, 1],
    ]);
    context.strokeStyle = palette.bad;
    context.stroke();
  }
  if (needsAttention(standing)) {
    drawWarning(
      context,
      palette,
      { x: x + radius * 0.9, y: y - radius * 0.8 },
      Math.min(7, radius * 0.75),
    );
  }
}

export function drawWarning(context, palette, { x, y }, size) {
  polygon(context, x, y, size, TRIANGLE);
  context.lineWidth = size / 2.5;
  context.strokeStyle = palette.page;
  context.stroke();
  context.fillStyle = palette.warn;
  context.fill();
  context.fillStyle = palette.page;
  context.fillRect(x - size * 0.11, y - size * 0.45, size * 0.22, size * 0.62);
  context.fillRect(x - size * 0.11, y + size * 0.34, size * 0.22, size * 0.22);
}

/** An edge between two glyphs' rims. Reliance is heavier than a mere link. */
export function drawEdge(context, from, to, { relies, arrow }) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [right, down] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const tip = { x: to.x - right * (to.radius + 3), y: to.y - down * (to.radius + 3) };
  context.lineWidth = relies ? 2 : 1;
  context.beginPath();
  context.moveTo(from.x + right * (from.radius + 2), from.y + down * (from.radius + 2));
  context.lineTo(tip.x - (arrow ? right * 6 : 0), tip.y - (arrow ? down * 6 : 0));
  context.stroke();
  if (!arrow) return;
  const barb = (side) => [-right * 2 - down * side, -down * 2 + right * side];
  polygon(context, tip.x, tip.y, relies ? 4 : 3, [[0, 0], barb(1), barb(-1)]);
  context.fill();
}
