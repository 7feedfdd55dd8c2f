// The list of results, a few at a time. Only those shown have their text fetched.
import { h, marks, siteUrl, text } from "../site.js";
import { weightOf } from "./scoring.js";

const AT_A_TIME = 10;

export function folderOf(url) {
  const folder = url.replace(/[^/]*\/?$/, "").slice(0, -1);
  try {
    return decodeURI(folder);
  } catch {
    return folder;
  }
}

function written(parts) {
  return parts.map(({ text, isMatch, isStruck }) => {
    const marked = isMatch ? h("mark", {}, text) : text;
    return isStruck ? h("del", {}, marked) : marked;
  });
}

function table(rows) {
  const cell = (parts, n) => h(n ? "td" : "th", {}, written(parts));
  const row = (cells, n) => h("tr", {}, ...cells.map((parts) => cell(parts, n)));
  return h("table", {}, rows.map(row));
}

const soughtIn = (page, matches, index) =>
  matches
    .filter(({ kind }) => kind !== "dotted-name")
    .map(({ words, spellings, start, places, longer }) => ({
      words,
      spellings,
      start,
      weight: weightOf(places, index.pages.size),
      isTitled: (places.get(page.id) ?? longer.get(page.id))?.some((at) => at < page.titleEnd),
    }));

function row(page, matches, index) {
  const { title, url, type, standing, successor, isListing } = page;
  const link = h(
    "a",
    { class: "okf-search__title", href: siteUrl(url), "data-okf-result": true },
    title,
  );
  const quote = h("div", { class: "okf-search__excerpt", "aria-busy": "true" });
  link.isReady = index
    .excerpt(page.id, soughtIn(page, matches, index))
    .then(
      ({ parts, rows, anchor }) => {
        quote.append(...(rows ? [table(rows)] : written(parts)));
        if (anchor) link.hash = encodeURIComponent(anchor);
      },
      () => {}, // the result is still good without it
    )
    .finally(() => quote.removeAttribute("aria-busy"));
  const place = [isListing ? text.search.listing : type, folderOf(url)].filter(Boolean);
  return h(
    "li",
    { class: "okf-search__result" },
    link,
    " ",
    marks(standing),
    h("p", { class: "okf-search__place" }, place.join(" · ")),
    quote,
    successor &&
      h(
        "p",
        { class: "okf-search__successor" },
        `${text.search.successor} `,
        h("a", { href: siteUrl(successor.url) }, successor.title),
        marks(successor.standing),
      ),
  );
}

export function createResults() {
  const list = h("ol", { class: "okf-search__results", "aria-label": text.search.results });
  const more = h(
    "button",
    { type: "button", class: "okf-search__more", hidden: true },
    text.search.more,
  );
  const element = h("div", { class: "okf-search__scroll" }, list, more);
  let hits = [];
  let matches, index;

  function extend() {
    const shown = list.children.length;
    const rows = hits.slice(shown, shown + AT_A_TIME).map((page) => row(page, matches, index));
    list.append(...rows);
    more.hidden = list.children.length === hits.length;
    return rows;
  }
  more.addEventListener("click", () => extend()[0].querySelector("a").focus());

  return {
    element,
    show(...found) {
      [hits, matches, index] = found;
      list.replaceChildren();
      extend();
      element.scrollTop = 0;
    },
    /** What the arrow keys step through. */
    stops: () => [...element.querySelectorAll("a, button:not([hidden])")],
  };
}
