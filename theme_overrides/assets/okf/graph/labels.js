// Writes labels where there is room, so that none overlaps another.

const CELL = 64;
const LINE = 15;
const MAX_CHARACTERS = 32;

function shortened(title, limit) {
  const characters = [...title];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("").trimEnd()}…` : title;
}

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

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
  #written = new Boxes();
  #glyphs = new Boxes();
  /** Each label's box and the `owner` that it names. */
  placed = [];

  constructor(context, palette, { width, height }, covered) {
    Object.assign(this, { context, palette, width, height });
    for (const box of covered) this.#written.add(box);
  }

  avoid({ x, y, radius }) {
    this.#glyphs.add({ left: x - radius, right: x + radius, top: y - radius, bottom: y + radius });
  }

  /** Beside a spot, or on it if it has no radius. An `insistent` label may cover glyphs. */
  write(owner, { x, y, radius }, title, { note, bold, insistent, limit = MAX_CHARACTERS }) {
    const { context, palette } = this;
    const label = shortened(title, limit);
    context.font = `11px ${palette.font}`;
    const noteWidth = note ? context.measureText(note).width : 0;
    context.font = `${bold ? 600 : 400} 12px ${palette.font}`;
    const across = Math.max(context.measureText(label).width, noteWidth) / 2 + 4;
    const down = (note ? LINE : LINE / 2) + 1;
    const [beside, below] = [radius + across + 1, radius + down + 1];
    const offsets = radius ? [[0, below], [beside, 0], [-beside, 0], [0, -below]] : [[0, 0]];
    const free = offsets
      .map(([right, lower]) => {
        // A label at the rim slides inwards, as long as it stays under its spot.
        const inside = Math.min(this.width - across, Math.max(across, x + right));
        const middle = !right && Math.abs(inside - x) < across ? inside : x + right;
        return { left: middle - across, right: middle + across, top: y + lower - down, bottom: y + lower + down };
      })
      .filter((box) => this.#fits(box) && !this.#written.hits(box));
    const box = free.find((each) => !this.#glyphs.hits(each)) ?? (insistent ? free[0] : undefined);
    if (!box) return;
    this.#written.add(box);
    this.placed.push({ ...box, owner });
    this.#paint(box, label, note);
  }

  #fits({ left, right, top, bottom }) {
    return left > -1 && top > -1 && right < this.width + 1 && bottom < this.height + 1;
  }

  #paint({ left, right, top, bottom }, label, note) {
    const { context, palette } = this;
    context.beginPath();
    context.roundRect(left + 1, top + 1, right - left - 2, bottom - top - 2, 4);
    context.globalAlpha = 0.86;
    context.fillStyle = palette.page;
    context.fill();
    context.globalAlpha = 1;
    context.textAlign = "center";
    context.textBaseline = "middle";
    context.fillStyle = palette.text;
    context.fillText(label, (left + right) / 2, top + LINE / 2 + 2);
    if (!note) return;
    context.font = `11px ${palette.font}`;
    context.fillStyle = palette.muted;
    context.fillText(note, (left + right) / 2, top + LINE * 1.5 + 1);
  }
}
