// The graph page: loads the data, and keeps the map, the side panel and the URL in step.
import { format, h, siteUrl, text } from "../site.js";
import { FILTERS, matching, options } from "./filters.js";
import { legend } from "./legend.js";
import { conceptList } from "./list.js";
import { createMap } from "./map.js";
import { readGraph, surroundings } from "./model.js";
import { onPaletteChange, readPalette } from "./palette.js";
import { panel } from "./panel.js";
import { NO_FILTERS, readState, writeState } from "./state.js";

const CONTROLS = Object.keys(NO_FILTERS);
/** Safari throws if the URL is replaced as often as a drag would ask. */
const URL_DELAY_MS = 250;

export function mount(element) {
  const parts = Object.fromEntries(
    [...element.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]),
  );
  const controller = new AbortController();
  const { signal } = controller;
  parts.frame.hidden = parts.help.hidden = false;
  fetch(siteUrl(element.dataset.source), { signal })
    .then((response) => response.json())
    .then(readGraph)
    .then(
      (graph) => signal.aborted || explore(parts, graph, signal),
      () => {
        parts.frame.hidden = parts.help.hidden = true;
        parts.failure.hidden = signal.aborted;
      },
    );
  return () => controller.abort();
}

function explore(parts, graph, signal) {
  const state = readState(graph);
  const save = urlKeeper(state, signal);
  const on = (target, type, handler) => target.addEventListener(type, handler, { signal });
  const isFiltered = () => CONTROLS.some((name) => state[name]);
  let matches = matching(graph, state);

  const map = createMap(
    parts,
    graph,
    {
      select: (selected) => update({ selected }),
      open: () => parts.side.querySelector("a")?.click(),
      moved(view) {
        state.view = view;
        save.soon();
      },
    },
    signal,
  );

  /** Returns the nodes that the map now picks out. */
  function update(changes) {
    Object.assign(state, changes);
    const { selected, relation } = state;
    const focus = selected && surroundings(selected, relation);
    map.show({ selected, focus, matches: isFiltered() ? new Set(matches) : undefined });
    parts.side.replaceChildren(
      selected ? panel(selected, relation, { select, relate }) : results(),
    );
    parts.side.scrollTop = 0;
    parts.reset.hidden = !isFiltered();
    parts.frame.toggleAttribute("data-finding", Boolean(state.find) && !selected);
    parts.spoken.textContent = selected ? format(text.graph.panel.selected, selected) : summary();
    save.now();
    return focus ? [...focus.nodes] : isFiltered() ? matches : [];
  }

  function summary() {
    const { all, matching: some, none } = text.graph.list;
    return format(matches.length ? (isFiltered() ? some : all) : none, { count: matches.length });
  }

  const results = () =>
    h("div", {}, h("h2", { class: "okf-graph__count" }, summary()), conceptList(matches, select));

  // The side is rebuilt, so whatever had the keyboard's focus is gone.
  function select(selected) {
    map.frame(update({ selected, view: undefined }));
    parts.side.querySelector(selected ? "h2" : "button")?.focus();
  }

  function relate(relation) {
    map.frame(update({ relation, view: undefined }));
    parts.side.querySelector("[aria-pressed=true]").focus();
  }

  function filter(changes) {
    Object.assign(state, changes);
    for (const name of CONTROLS)
      if (parts[name].value !== state[name]) parts[name].value = state[name];
    matches = matching(graph, state);
    map.frame(update({ selected: undefined, view: undefined }));
  }

  function recolour() {
    const palette = readPalette(parts.frame);
    map.recolour(palette);
    parts.legend.replaceChildren(...legend(graph, palette));
  }

  for (const name of FILTERS) {
    for (const { value, label } of options(graph, name, state[name])) {
      parts[name].append(h("option", { value }, label));
    }
  }
  // The reader may have started typing while the data loaded.
  if (parts.find.value && !state.find)
    matches = matching(graph, Object.assign(state, { find: parts.find.value }));
  for (const name of CONTROLS) {
    parts[name].value = state[name];
    on(parts[name], "input", () => filter({ [name]: parts[name].value }));
  }
  on(parts.reset, "click", () => {
    filter(NO_FILTERS);
    parts.find.focus();
  });
  on(parts.find, "keydown", (event) => {
    if (event.isComposing || !matches.length) return;
    if (event.key === "Enter") select(matches[0]);
    else if (event.key === "ArrowDown") parts.side.querySelector("button").focus();
    else return;
    event.preventDefault();
  });
  on(parts.frame, "keydown", ({ key, target }) => {
    if (key !== "Escape" || !state.selected) return;
    if (parts.side.contains(target)) select();
    else update({ selected: undefined });
  });
  onPaletteChange(recolour, signal);
  recolour();
  const picked = update({});
  if (state.view) map.keep(state.view);
  else map.frame(picked);
}

function urlKeeper(state, signal) {
  const { pathname } = location;
  let timer;
  const now = () => {
    clearTimeout(timer);
    // Instant navigation changes the URL well before it unmounts this page.
    if (location.pathname === pathname) writeState(state);
  };
  signal.addEventListener("abort", () => clearTimeout(timer));
  return {
    now,
    soon() {
      clearTimeout(timer);
      timer = setTimeout(now, URL_DELAY_MS);
    },
  };
}
