// Puts what a concept relies on, and what relies on it, in layers. It knows nothing of the page.
import { causesTrouble, reliesOnTrouble } from "../site.js";
import { reach } from "./model.js";

export const MAX_LAYERS = 8; // on each side
export const MAX_IN_LAYER = 10;

export const isTrouble = ({ standing }) => causesTrouble(standing);

/** Whether what relies on it gets a warning. */
export const passesWarning = (node) => isTrouble(node) || reliesOnTrouble(node.standing);

/** Each node's layer: one past the furthest node that leads to it, except around a circle. */
function depths(start, relation) {
  const nodes = [start, ...reach(start, relation)];
  const waiting = new Map(nodes.map((node) => [node, 0]));
  for (const next of nodes.flatMap((node) => node[relation]))
    waiting.set(next, waiting.get(next) + 1);
  const depth = new Map([[start, 0]]);
  const placed = new Set();
  for (const first of nodes) {
    if (placed.has(first)) continue; // otherwise it is the start, or the nearest on a circle
    const ready = new Set([first]);
    for (const node of ready) {
      placed.add(node);
      for (const next of node[relation].filter((other) => !placed.has(other))) {
        depth.set(next, Math.max(depth.get(next) ?? 0, depth.get(node) + 1));
        waiting.set(next, waiting.get(next) - 1);
        if (waiting.get(next) === 0) ready.add(next);
      }
    }
  }
  depth.delete(start);
  return depth;
}

/** The foundations that a warning comes from, each with a shortest way there. */
function waysToTrouble(start) {
  const cameFrom = new Map([[start, start]]);
  for (const [node] of cameFrom)
    for (const next of node.foundations) if (!cameFrom.has(next)) cameFrom.set(next, node);
  const ways = new Set([...cameFrom.keys()].filter(isTrouble));
  for (const node of ways) ways.add(cameFrom.get(node));
  return ways;
}

/** From the concept outwards. No limit leaves out the way to a warning. */
function side(start, relation, taken) {
  const back = relation === "foundations" ? "dependants" : "foundations";
  const all = [];
  for (const [node, depth] of depths(start, relation)) {
    if (taken.has(node)) continue;
    all[depth] ??= [];
    all[depth].push(node);
  }
  const shown = new Set([start]);
  const needed = relation === "foundations" ? waysToTrouble(start) : new Set();
  const layers = all
    .filter(Boolean)
    .map((layer, depth) => {
      const first = layer.filter((node) => needed.has(node));
      const others = layer.filter((n) => !needed.has(n) && n[back].some((o) => shown.has(o)));
      const room = depth < MAX_LAYERS ? Math.max(MAX_IN_LAYER - first.length, 0) : 0;
      const kept = [...first, ...others.slice(0, room)];
      for (const node of kept) shown.add(node);
      return kept.map((node) => ({ node }));
    })
    .filter((layer) => layer.length);
  return { layers, more: all.flat().length - shown.size + 1 };
}

/** An arrow that skips a layer gets a gap there, so that it runs behind no concept. */
function joined(columns) {
  const placeOf = new Map(
    columns.flatMap((column, at) => column.map((item) => [item.node, { item, at }])),
  );
  const arrows = [];
  for (const [source, { item, at }] of placeOf) {
    const lane = { [at]: item };
    const ends = source.dependants.map((node) => placeOf.get(node)).filter((end) => end?.at > at);
    for (const end of ends) {
      for (let step = at + 1; step < end.at; step++) {
        if (lane[step]) continue;
        lane[step] = {};
        columns[step].push(lane[step]);
        arrows.push({ from: lane[step - 1], to: lane[step], source });
      }
      arrows.push({ from: lane[end.at - 1], to: end.item, source });
    }
  }
  return arrows;
}

/** Each item moves to the mean height of its neighbours nearer the middle, so few arrows cross. */
function untangle(columns, middle, arrows) {
  const height = new Map([[columns[middle][0], 0]]);
  const outwards = [...columns.keys()].sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
  for (const at of outwards) {
    const [own, other] = at < middle ? ["from", "to"] : ["to", "from"];
    const mean = (item) => {
      const near = arrows.filter((each) => each[own] === item && height.has(each[other]));
      return near.reduce((sum, each) => sum + height.get(each[other]), 0) / (near.length || 1);
    };
    const means = new Map(columns[at].map((item) => [item, mean(item)]));
    columns[at].sort((a, b) => means.get(a) - means.get(b));
    for (const [row, item] of columns[at].entries())
      height.set(item, row - (columns[at].length - 1) / 2);
  }
}

/**
 * `columns` of items from left to right, each with a `node` or else a gap, and `arrows` between
 * them. `more` counts the concepts that there is no room for.
 */
export function layers(node) {
  const left = side(node, "foundations", new Set());
  const right = side(node, "dependants", new Set(reach(node, "foundations")));
  const columns = [...left.layers.toReversed(), [{ node }], ...right.layers];
  const middle = left.layers.length;
  const arrows = joined(columns);
  untangle(columns, middle, arrows);
  return { columns, middle, arrows, more: { foundations: left.more, dependants: right.more } };
}
