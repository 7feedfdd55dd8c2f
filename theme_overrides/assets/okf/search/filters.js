// The row of filters. Each offers the values that the other filters leave, with their counts.
import { format, freshnessOf, h, text, warningsOf } from "../site.js";

const ORDER = new Intl.Collator(undefined, { numeric: true });
const LONG_LIST = 20;
const words = text.search.filters;

const named = (names) => (value) => (Object.hasOwn(names, value) ? names[value] : value);

const FACETS = {
  type: { valuesOf: (page) => [page.type] },
  tag: { valuesOf: (page) => page.tags },
  tier: { valuesOf: (page) => [page.standing.tier], label: named(text.trust.tier) },
  status: { valuesOf: (page) => [page.standing.status], label: named(text.trust.status) },
  freshness: {
    valuesOf: (page) => [freshnessOf(page.standing)],
    label: named({ stale: text.warnings.stale.words, "not-stale": words.not_stale }),
  },
  warning: {
    valuesOf: (page) => warningsOf(page.standing),
    label: (name) => text.warnings[name]?.words ?? name,
  },
};

export const FILTERS = Object.keys(FACETS);

/** What a filter offers for these hits, in the order of the labels. It always holds `chosen`. */
export function options(name, hits, chosen) {
  const { valuesOf, label = String } = FACETS[name];
  const counts = new Map();
  for (const page of hits) {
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

/** A box that stands in for a long list, and sets it as soon as it holds one of its values. */
function typingBox(name, select) {
  const list = h("datalist", { id: `okf-search-${name}` });
  const box = h("input", {
    class: "okf-search__filter",
    list: list.id,
    "aria-label": words[name].name,
    placeholder: words[name].any,
    hidden: true,
  });
  box.addEventListener("input", () => {
    const typed = box.value.trim().toLowerCase();
    const { value = "" } = [...list.options].find((o) => o.value.toLowerCase() === typed) ?? {};
    if (value === select.value) return;
    select.value = value;
    select.dispatchEvent(new Event("change", { bubbles: true }));
  });
  box.addEventListener("blur", () => {
    box.value = select.value;
  });
  return { box, list };
}

function offer({ name, select, box, list }, hits) {
  const chosen = select.value;
  const offered = () => options(name, hits, chosen).map((o) => new Option(o.label, o.value));
  select.replaceChildren(new Option(words[name].any, ""), ...offered());
  select.value = chosen;
  if (box !== document.activeElement) box.value = chosen;
  box.hidden &&= select.length <= LONG_LIST; // once shown, it stays
  select.hidden = !box.hidden;
  if (select.hidden) list.replaceChildren(...offered());
  for (const each of [select, box]) each.classList.toggle("okf-search__filter--set", !!chosen);
}

export function createFilters(onChange) {
  const facets = Object.entries(FACETS).map(([name, facet]) => {
    const attributes = { class: "okf-search__filter", name, "aria-label": words[name].name };
    const select = h("select", attributes, new Option(words[name].any, ""));
    return { ...facet, name, select, ...typingBox(name, select) };
  });
  const clear = h(
    "button",
    { type: "button", class: "okf-search__clear", hidden: true },
    words.clear,
  );
  const element = h(
    "div",
    { class: "okf-search__filters", role: "group", "aria-label": words.name },
    facets.flatMap(({ select, box, list }) => [select, box, list]),
    clear,
  );
  element.addEventListener("change", ({ target }) => target.matches("select") && onChange());
  clear.addEventListener("click", () => {
    for (const { select } of facets) select.value = "";
    element.querySelector(":not([hidden], datalist, option)").focus(); // the button is about to go
    onChange();
  });

  const chosen = () => facets.filter(({ select }) => select.value);
  function narrow(hits, except) {
    const tests = chosen().filter((facet) => facet !== except);
    return tests.reduce((left, { valuesOf, select: { value } }) => {
      return left.filter((page) => valuesOf(page).includes(value));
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
