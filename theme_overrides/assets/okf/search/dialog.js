// The search dialog: its parts, its states and its keys.
import { format, h, text } from "../site.js";
import { forgetEntry, readSearch, removeSearch, writeSearch } from "./address.js";
import { indexStatus, openIndex } from "./engine.js";
import { createFilters } from "./filters.js";
import { asCorrected } from "./matching.js";
import { rank } from "./rank.js";
import { createResults } from "./results.js";

const TYPING_PAUSE = 80;
const POLL = 500;
const words = text.search;

const input = h("input", {
  type: "search",
  class: "okf-search__input",
  placeholder: words.placeholder,
  "aria-label": words.name,
  autocomplete: "off",
  autocapitalize: "off",
  spellcheck: "false",
  enterkeyhint: "go",
  maxlength: 300,
});
const close = h("button", { type: "button", class: "okf-search__close" }, words.close);
const status = h("p", { class: "okf-search__status", role: "status" });
const filters = createFilters(() => update());
const results = createResults();
const dialog = h(
  "dialog",
  { class: "okf-search", "aria-label": words.name },
  h("div", { class: "okf-search__bar" }, input, close),
  filters.element,
  status,
  results.element,
  h(
    "p",
    { class: "okf-search__keys", "aria-hidden": "true" },
    words.keys.map(({ key, does }) => h("span", {}, h("kbd", {}, key), ` ${does}`)),
  ),
);

let index;
let isConnecting = false;
let turn = 0; // an answer counts only if nothing was asked since
let pause;
let isSettled = false; // the results shown are those of the query shown
let opensFirst = false;

function say(state, count) {
  status.textContent = format(words.status[state], { count });
}

/** Loads the index, or a newer one than is loaded, waiting while it is being built. */
async function connect() {
  if (isConnecting) return;
  isConnecting = true;
  if (!index) say("loading");
  try {
    let current = await indexStatus();
    if (current.version !== index?.version) disconnect();
    while (current.state === "building") {
      say("building");
      opensFirst = false; // by then it would come as a surprise
      await new Promise((resolve) => setTimeout(resolve, POLL));
      if (!dialog.open) return;
      current = await indexStatus();
    }
    if (current.state !== "ready") return fail();
    index ??= await openIndex(current);
  } catch {
    return fail();
  } finally {
    isConnecting = false;
  }
  update();
}

function disconnect() {
  turn++;
  index?.close();
  index = undefined;
  isSettled = false;
  results.show([]);
}

function fail() {
  disconnect();
  opensFirst = false;
  say("failed");
}

async function update() {
  clearTimeout(pause);
  if (!dialog.open) return;
  remember();
  if (!index) return connect();
  const mine = ++turn;
  const query = input.value.trim();
  const matches = await index.matches(query).catch(() => null);
  if (mine !== turn) return;
  if (!matches) {
    // The site may have been rebuilt under this page.
    const current = await indexStatus().catch(() => null);
    if (mine !== turn) return;
    return current && current.version !== index.version ? connect() : fail();
  }

  const found = rank(index.pages, query, matches);
  const hits = filters.apply(found);
  const isIdle = !query && !filters.isSet();
  results.show(isIdle ? [] : hits, matches, index);
  if (isIdle) say("idle", index.pages.size);
  else if (hits.length) say("found", hits.length);
  else say(found.length ? "filtered_out" : "none", found.length);
  const meant = asCorrected(query, matches);
  if (meant) {
    status.prepend(h("strong", {}, format(words.status.corrected, { query: meant })), " ");
  }
  isSettled = true;
  if (opensFirst) openFirst();
}

/** Enter can come before the results do. It then opens the first of those still to come. */
async function openFirst() {
  opensFirst = !isSettled;
  if (!isSettled) return update();
  const [first] = results.stops();
  await first?.isReady; // and so leads to its section
  if (dialog.open && first?.isConnected) first.click();
}

function remember() {
  writeSearch({ query: input.value.trim(), filters: filters.values() });
}

function dismiss() {
  dialog.close();
  removeSearch();
}

function step(by) {
  const stops = [input, ...results.stops()];
  const from = stops.indexOf(document.activeElement);
  // From the input, the first result is highlighted already.
  const to = from === 0 && by > 0 ? 2 : from + by;
  const stop = stops[Math.max(0, Math.min(to, stops.length - 1))];
  stop.focus();
  stop.closest("li")?.scrollIntoView({ block: "nearest" });
}

function onKey(event) {
  event.stopPropagation(); // themes bind plain letters, such as n for the next page
  const { key, target } = event;
  // Safari ends a composition before it reports the Enter that ended it.
  if (event.isComposing || event.keyCode === 229) return;
  const hasModifier = event.ctrlKey || event.metaKey;
  if (key === "Escape") dismiss();
  else if (hasModifier && key === "k") input.select();
  else if (target.matches("select, [list]") || hasModifier) return;
  else if (key === "ArrowDown" || key === "ArrowUp") step(key === "ArrowDown" ? 1 : -1);
  else if (key === "Enter" && target === input) openFirst();
  else return void (/^(\S|Backspace)$/.test(key) && input.focus());
  event.preventDefault();
}

input.addEventListener("input", () => {
  turn++;
  isSettled = opensFirst = false;
  clearTimeout(pause);
  pause = setTimeout(update, TYPING_PAUSE);
});
close.addEventListener("click", dismiss);
dialog.addEventListener("cancel", dismiss); // as by Android's Back
dialog.addEventListener("keydown", onKey);
dialog.addEventListener("click", (event) => {
  const staysHere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!event.target.closest("a") || staysHere) return;
  dialog.close(); // the address keeps the search, for Back
  forgetEntry();
});
// Not on click, which also ends a selection dragged out of the input.
dialog.addEventListener("mousedown", ({ target }) => target === dialog && dismiss());

/** `typed` and `entered` are what the reader did while this module was loading. */
export function open({ typed, entered }) {
  if (!dialog.isConnected) document.body.append(dialog);
  if (!dialog.open) dialog.showModal();
  input.focus();
  if (typed) input.value = typed;
  else input.select();
  isSettled = false;
  opensFirst = entered;
  remember();
  connect();
}

/** Opens or closes the dialog, as the address says. */
export function followAddress() {
  const search = readSearch();
  if (!search) {
    forgetEntry();
    dialog.close();
  } else if (!dialog.open) {
    filters.set(search.filters);
    input.value = search.query.slice(0, input.maxLength);
    open({ typed: input.value, entered: false });
  }
}
