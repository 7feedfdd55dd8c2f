// What the reader is looking at, kept in the URL so that it can be shared and returned to.
import { ownQuery } from "../site.js";
import { conceptAt, RELATIONS } from "./model.js";

export const NO_FILTERS = { find: "", type: "", tier: "", status: "", freshness: "" };

export function readState(graph) {
  const query = ownQuery();
  const [x, y, span] = (query.get("at") ?? "").split("_").map(Number);
  const concept = query.get("concept");
  const selected = concept === null ? undefined : conceptAt(graph, concept);
  return {
    ...Object.fromEntries(Object.keys(NO_FILTERS).map((name) => [name, query.get(name) ?? ""])),
    selected,
    unknown: selected ? undefined : (concept ?? undefined),
    page: Math.max(Number.parseInt(query.get("page"), 10) || 1, 1),
    relation: RELATIONS.find((name) => name === query.get("show")) ?? RELATIONS[0],
    view: [x, y, span].every(Number.isFinite) && span > 0 ? { x, y, span } : undefined,
  };
}

/** Another selection is another entry of the history, so that Back returns to the one before. */
export function writeState({ selected, unknown, relation, view, page, ...filters }, isNewEntry) {
  const url = new URL(location.href);
  if (url.searchParams.has("q")) return; // the address is the open search's
  const values = {
    concept: selected?.url ?? unknown,
    show: selected && relation !== RELATIONS[0] && relation,
    ...filters,
    page: page > 1 && page,
    at: view && [view.x, view.y, view.span].map(Math.round).join("_"),
  };
  for (const [name, value] of Object.entries(values)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  // Material keeps the scroll position in history.state.
  if (url.href !== location.href)
    history[isNewEntry ? "pushState" : "replaceState"](history.state, "", url);
}
