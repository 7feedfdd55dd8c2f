// Keeps a search in the address, as `?q=…&tag=…`, so that it can be shared and Back returns to it.
import { ownQuery } from "../site.js";
import { FILTERS } from "./filters.js";

let hasOwnEntry = false; // in the browser's history

/** The search that the address holds, if any. */
export function readSearch() {
  const values = new URLSearchParams(location.search);
  if (!values.has("q")) return undefined;
  const filters = FILTERS.filter((name) => values.get(name)).map((n) => [n, values.get(n)]);
  return { query: values.get("q"), filters: Object.fromEntries(filters) };
}

/** The first call adds an entry to the history, so that Back closes the search. */
export function writeSearch({ query, filters }) {
  const from = String(ownQuery());
  const url = `?${new URLSearchParams({ q: query, ...filters, ...(from && { from }) })}`;
  if (!readSearch()) {
    hasOwnEntry = true;
    history.pushState(history.state, "", url);
  } else if (url !== location.search) history.replaceState(history.state, "", url);
}

export function removeSearch() {
  if (!readSearch()) return;
  const url = new URL(location.href);
  url.search = ownQuery();
  if (hasOwnEntry) history.back();
  else history.replaceState(history.state, "", url);
  hasOwnEntry = false;
}

/** When the reader has gone elsewhere, the entry before the search's may be anything. */
export function forgetEntry() {
  hasOwnEntry = false;
}
