// What the reader is looking at, kept in the URL so that it can be shared and returned to.
import { RELATIONS } from "./model.js";

export const NO_FILTERS = { find: "", type: "", tier: "", status: "" };

export function readState(graph) {
  const query = new URLSearchParams(location.search);
  const [x, y, span] = (query.get("at") ?? "").split("_").map(Number);
  return {
    ...Object.fromEntries(Object.keys(NO_FILTERS).map((name) => [name, query.get(name) ?? ""])),
    selected: graph.byUrl.get(query.get("concept")),
    relation: RELATIONS.find((name) => name === query.get("show")) ?? RELATIONS[0],
    view: [x, y, span].every(Number.isFinite) && span > 0 ? { x, y, span } : undefined,
  };
}

export function writeState({ selected, relation, view, ...filters }) {
  const url = new URL(location.href);
  const values = {
    concept: selected?.url,
    show: selected && relation !== RELATIONS[0] && relation,
    ...filters,
    at: view && [view.x, view.y, view.span].map(Math.round).join("_"),
  };
  for (const [name, value] of Object.entries(values)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  // Material keeps the scroll position in history.state.
  if (url.href !== location.href) history.replaceState(history.state, "", url);
}
