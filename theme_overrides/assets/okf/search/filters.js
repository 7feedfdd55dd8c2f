// The row of filters. Each offers the values that the other filters leave, with their counts.
import { format, h, isStale, text } from "../site.js";

const ORDER = new Intl.Collator(undefined, { numeric: true });
const words = text.search.filters;

const named = (names) => (value) => (Object.hasOwn(names, value) ? names[value] : value);

const FACETS = {
  type: { valuesOf: (page) => [page.type] },
  tag: { valuesOf: (page) => page.tags },
  tier: { valuesOf: (page) => [page.standing.tier], label: named(text.trust.tier) },
  status: { valuesOf: (page) => [page.standing.status], label: named(text.trust.status) },
  freshness: {
    valuesOf: (page) => [isStale(page.standing) ? "stale" : "not-stale"],
    label: named({ stale: text.warnings.stale.words, "not-stale": words.not_stale }),
  },
};

export const FILTERS = Object.keys(FACETS);

/** What a filter offers for these hits, in the order of the labels. It always holds `chosen`. */
export function options(name, hits, chosen) {
  const { valuesOf, label = String } = FACETS[name];
  const counts = new Map();
  for (const { page } of hits) {
    for (const value of valuesOf(page)) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const offered = new Set([...counts.keys(), chosen].filter(Boolean));
  return [...offered]
    .sort((a, b) => ORDER.compare(label(a), label(b)))
    .map((value) => ({
      value,
      label: format(words.option, { label: label(value), count: counts.get(value) ?? 0 }),
    }));
}

function offer({ name, select }, hits) {
  const chosen = select.value;
  select.replaceChildren(
    new Option(words[name].any, ""),
    ...options(name, hits, chosen).map(({ value, label }) => new Option(label, value)),
  );
  select.value = chosen;
  select.classList.toggle("okf-search__filter--set", Boolean(chosen));
}

export function createFilters(onChange) {
  const facets = Object.entries(FACETS).map(([name, facet]) => {
    const attributes = { class: "okf-search__filter", name, "aria-label": words[name].name };
    return { ...facet, name, select: h("select", attributes, new Option(words[name].any, "")) };
  });
  const clear = h(
    "button",
    { type: "button", class: "okf-search__clear", hidden: true },
    words.clear,
  );
  const element = h(
    "div",
    { class: "okf-search__filters", role: "group", "aria-label": words.name },
    facets.map(({ select }) => select),
    clear,
  );
  element.addEventListener("change", onChange);
  clear.addEventListener("click", () => {
    for (const { select } of facets) select.value = "";
    facets[0].select.focus(); // the button is about to go
    onChange();
  });

  const chosen = () => facets.filter(({ select }) => select.value);
  function narrow(hits, except) {
    const tests = chosen().filter((facet) => facet !== except);
    return tests.reduce((left, { valuesOf, select: { value } }) => {
      return left.filter(({ page }) => valuesOf(page).includes(value));
    }, hits);
  }

  return {
    element,
    isSet: () => chosen().length > 0,
    values: () => Object.fromEntries(chosen().map(({ name, select }) => [name, select.value])),
    set(values) {
      for (const { name, select } of facets) {
        if (values[name]) select.append(new Option(values[name], values[name]));
        select.value = values[name] ?? "";
      }
    },
    /** The hits that pass. */
    apply(hits) {
      for (const facet of facets) offer(facet, narrow(hits, facet));
      clear.hidden = chosen().length === 0;
      return narrow(hits);
    },
  };
}
