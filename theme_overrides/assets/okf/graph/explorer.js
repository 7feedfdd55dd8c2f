// The graph page: loads the data, and keeps the map, the side panel and the URL in step.
import { format, h, siteUrl, text } from "../site.js";
import { FILTERS, matching, options } from "./filters.js";
import { legend } from "./legend.js";
import { createLineage } from "./lineage.js";
import { conceptList } from "./list.js";
import { createMap } from "./map.js";
import { readGraph, surroundings } from "./model.js";
import { onPaletteChange, readPalette } from "./palette.js";
import { panel } from "./panel.js";
import { NO_FILTERS, readState, writeState } from "./state.js";

const CONTROLS = Object.keys(NO_FILTERS);
const PHONE = matchMedia("(max-width: 760px)");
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
  const open = () => parts.side.querySelector("a")?.click();
  const showLineage = createLineage(parts.canvas.parentElement, select, open);
  const controls = CONTROLS.filter((name) => parts[name]); // a site's own template may lack one
  let matches = matching(graph, state);
  let listScroll = 0;

  const map = createMap(
    parts,
    graph,
    {
      select: (selected) => update({ selected }),
      open,
      moved(view) {
        state.view = view;
        save.soon();
      },
    },
    signal,
  );

  /** Returns the nodes that the map now picks out. */
  function update(changes, { isNewEntry = hasOtherSelection(changes) } = {}) {
    if (!state.selected) listScroll = parts.side.scrollTop;
    if (isNewEntry) Object.assign(state, { unknown: undefined });
    Object.assign(state, changes);
    const { selected, relation } = state;
    showLineage(relation === "lineage" && selected);
    const focus = selected && surroundings(selected, relation);
    map.show({ selected, focus, matches: isFiltered() ? new Set(matches) : undefined });
    parts.side.replaceChildren(
      selected ? panel(selected, relation, { select, relate }) : results(),
    );
    parts.side.scrollTop = selected ? 0 : listScroll;
    // There the panel lies under the drawing, and so both are in view.
    if (selected && PHONE.matches) parts.canvas.parentElement.scrollIntoView();
    parts.reset.hidden = !isFiltered();
    parts.frame.toggleAttribute("data-finding", Boolean(state.find) && !selected);
    parts.spoken.textContent = selected ? format(text.graph.panel.selected, selected) : summary();
    save.now(isNewEntry);
    return focus ? [...focus.nodes] : isFiltered() ? matches : [];
  }

  function hasOtherSelection(changes) {
    return Object.hasOwn(changes, "selected") && changes.selected !== state.selected;
  }

  function summary() {
    const { all, matching: some, none } = text.graph.list;
    return format(matches.length ? (isFiltered() ? some : all) : none, { count: matches.length });
  }

  function results() {
    const { page, unknown: name } = state;
    const turned = (page) => {
      state.page = page;
      save.now();
    };
    const notice = { class: "okf-graph__notice okf-icon okf-mark--warning", role: "alert" };
    return h(
      "div",
      {},
      name && h("p", notice, format(text.graph.list.unknown, { name: name.slice(0, 200) })),
      h("h2", { class: "okf-graph__count" }, summary()),
      conceptList(matches, select, { page, turned }),
    );
  }

  // The side is rebuilt, so whatever had the keyboard's focus is gone.
  function select(selected) {
    const left = state.selected;
    map.frame(update({ selected, view: undefined }));
    const rows = [...parts.side.querySelectorAll("button")];
    const row = rows.find((each) => each.firstChild.textContent === left?.title) ?? rows[0];
    if (selected) parts.side.querySelector("h2").focus({ preventScroll: PHONE.matches });
    else row?.focus();
  }

  function relate(relation) {
    map.frame(update({ relation, view: undefined }));
    parts.side.querySelector("[aria-pressed=true]").focus({ preventScroll: true });
  }

  function filter(changes) {
    applyFilters(changes);
    map.frame(update({ selected: undefined, unknown: undefined, view: undefined, page: 1 }));
    parts.side.scrollTop = 0;
  }

  function applyFilters(values) {
    for (const name of CONTROLS) state[name] = values[name] ?? state[name];
    for (const name of controls)
      if (parts[name].value !== state[name]) parts[name].value = state[name];
    matches = matching(graph, state);
  }

  function restore(earlier) {
    const { view } = earlier;
    applyFilters(earlier);
    const picked = update(earlier, { isNewEntry: false });
    if (view) map.keep(view);
    else map.frame(picked);
  }

  function recolour() {
    const palette = readPalette(parts.frame);
    map.recolour(palette);
    parts.legend.replaceChildren(...legend(graph, palette));
  }

  for (const name of FILTERS.filter((each) => parts[each])) {
    for (const { value, label } of options(graph, name, state[name])) {
      parts[name].append(h("option", { value }, label));
    }
  }
  // The reader may have started typing while the data loaded.
  state.find ||= parts.find.value;
  for (const name of controls)
    on(parts[name], "input", () => filter({ [name]: parts[name].value }));
  const { pathname } = location;
  on(window, "popstate", () => {
    const isOurs = location.pathname === pathname && !new URLSearchParams(location.search).has("q");
    if (isOurs) restore(readState(graph));
  });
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
    if (!parts.frame.contains(document.activeElement)) parts.canvas.focus();
  });
  onPaletteChange(recolour, signal);
  recolour();
  restore({ ...state });
}

function urlKeeper(state, signal) {
  const { pathname } = location;
  let timer;
  const now = (isNewEntry) => {
    clearTimeout(timer);
    // Instant navigation changes the URL well before it unmounts this page.
    if (location.pathname === pathname) writeState(state, isNewEntry);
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
