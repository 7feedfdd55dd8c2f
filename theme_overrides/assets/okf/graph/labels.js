// Writes labels where there is room, so that none overlaps another.

const CELL = 64;
const LINE = 14;
const PADDING = 3;

function shortened(title, limit) {
  const characters = [...title];
  return characters.length > limit
    ? `${characters
        .slice(0, limit - 1)
        .join("")
        .trimEnd()}…`
    : title;
}

/** At most `count` lines of about `limit` characters. A word a little too long stays whole. */
function wrapped(title, limit, count) {
  const lines = [];
  for (const word of title.split(/\s+/)) {
    const joins =
      lines.length === count || (lines.length && lines.at(-1).length + word.length < limit);
    lines.push(joins ? `${lines.pop()} ${word}` : word);
  }
  return lines.map((line) => shortened(line, limit + 2));
}

const around = ({ x, y }, across, down) => ({
  left: x - across,
  right: x + across,
  top: y - down,
  bottom: y + down,
});

const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Boxes in a grid, so that looking for an overlap takes constant time. */
class Boxes {
  #cells = new Map();

  *#keys({ left, right, top, bottom }) {
    for (let column = Math.floor(left / CELL); column * CELL < right; column++) {
      for (let row = Math.floor(top / CELL); row * CELL < bottom; row++) yield column * 1000 + row;
    }
  }

  add(box) {
    for (const key of this.#keys(box)) {
      if (!this.#cells.has(key)) this.#cells.set(key, []);
      this.#cells.get(key).push(box);
    }
  }

  hits(box) {
    for (const key of this.#keys(box)) {
      if (this.#cells.get(key)?.some((other) => overlap(box, other))) return true;
    }
    return false;
  }
}

/** The labels of one frame. Those written first get the room. */
export class Labels {
  #taken = new Boxes();
  #glyphs = new Boxes();
  /** Each label's box and the `owner` that it names. */
  placed = [];

  constructor(context, palette, { width, height }, covered) {
    Object.assign(this, { context, palette, width, height });
    for (const box of covered) this.#taken.add(box);
  }

  avoid(spot) {
    this.#glyphs.add(around(spot, spot.radius, spot.radius));
  }

  /** Names a node beside its spot. An `insistent` label may cover glyphs that have no label. */
  beside(node, spot, { bold, insistent }) {
    const { x, y, radius } = spot;
    if (this.#taken.hits(around(spot, 1, 1))) return;
    // A name is cut only where there is no room for all of it.
    const shapes = [
      [28, 1],
      [17, 2],
      [26, 3],
      [40, 3],
    ].map((size) => wrapped(node.title, ...size));
    const isCut = (lines) => lines.some((line) => line.endsWith("…"));
    shapes.sort((a, b) => isCut(a) - isCut(b));
    const free = shapes.flatMap((lines) => {
      const [across, down] = this.#halfSize(lines, bold);
      const [aside, below] = [radius + across + 1, radius + down + 1];
      // A label at the rim slides inwards, as long as it stays under its spot.
      const inside = Math.min(this.width - across, Math.max(across, x));
      const middle = Math.abs(inside - x) < across ? inside : x;
      return [
        [middle, y + below],
        [x + aside, y],
        [x - aside, y],
        [middle, y - below],
        [x + across, y + below],
        [x - across, y + below],
        [x + across, y - below],
        [x - across, y - below],
      ]
        .map(([x, y]) => ({ ...around({ x, y }, across, down), lines }))
        .filter((box) => this.#isFree(box));
    });
    const box = free.find((each) => !this.#glyphs.hits(each)) ?? (insistent ? free[0] : undefined);
    if (!box) return;
    this.#taken.add(around(spot, radius, radius));
    this.#write(node, box);
  }

  /** Names a cluster on its disc, with the `note` below if the disc is wide enough. */
  upon(cluster, spot, title, note) {
    const limit = Math.min(26, Math.max(10, Math.round(spot.radius / 3.3)));
    const lines = wrapped(title, limit, spot.radius > 32 ? 3 : 2);
    const noted = spot.radius > 50;
    if (noted) lines.push(note);
    const box = { ...around(spot, ...this.#halfSize(lines, true)), lines, noted };
    if (this.#isFree(box)) this.#write(cluster, box);
  }

  #halfSize(lines, bold) {
    this.context.font = `${bold ? 600 : 400} 12px ${this.palette.font}`;
    const width = Math.max(...lines.map((line) => this.context.measureText(line).width));
    return [width / 2 + PADDING, (lines.length * LINE + PADDING) / 2];
  }

  #isFree(box) {
    const inside =
      box.left > -1 && box.top > -1 && box.right < this.width + 1 && box.bottom < this.height + 1;
    return inside && !this.#taken.hits(box);
  }

  #write(owner, box) {
    const { context, palette } = this;
    const { left, right, top, bottom, lines, noted } = box;
    this.#taken.add(box);
    this.placed.push({ ...box, owner });
    if (this.#glyphs.hits(box)) {
      context.globalAlpha = 0.8;
      context.fillStyle = palette.page;
      context.fillRect(left, top, right - left, bottom - top);
      context.globalAlpha = 1;
    }
    context.strokeStyle = palette.page;
    context.lineWidth = 4;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.fillStyle = palette.text;
    lines.forEach((line, row) => {
      if (noted && row === lines.length - 1) {
        context.font = `11px ${palette.font}`;
        context.fillStyle = palette.muted;
      }
      const place = [(left + right) / 2, top + PADDING / 2 + (row + 0.55) * LINE];
      context.strokeText(line, ...place);
      context.fillText(line, ...place);
    });
  }
}
