// What every module needs: the site's root, its text, its clock and its marks.
import settings from "./settings.js"; // written by the build

export const { text, urls } = settings;

/** A URL from the site's root, made absolute. */
export const siteUrl = (url) => new URL(`../../${url}`, import.meta.url).href;

/** The reader's clock in milliseconds, unless the site fixes one. */
export const now = () => (settings.now ? Date.parse(settings.now) : Date.now());

export const isStale = ({ stale_after }) =>
  Boolean(stale_after) && now() >= Date.parse(stale_after);

/** The names of a standing's warnings that hold now. Each is `true`, or says from when. */
export const warningsOf = ({ warnings = {} }) =>
  Object.keys(warnings).filter(
    (name) => warnings[name] === true || now() >= Date.parse(warnings[name]),
  );

/** Whether it has a warning that reaches the pages which rely on it. */
export const causesTrouble = (standing) =>
  warningsOf(standing).some((name) => text.warnings[name]?.travelsAs || name === "source-changed");

/** Stale, not stale, or nothing if its date can't be read. */
export const freshnessOf = (standing) =>
  standing.freshness !== "unreadable" && (isStale(standing) ? "stale" : "not-stale");

/** Whether a warning has reached it from a page that it relies on. */
export const reliesOnTrouble = (standing) =>
  warningsOf(standing).some((name) => name.startsWith("relies-on-"));

/** The page's own query, which an open search keeps as `from`. */
export function ownQuery() {
  const query = new URLSearchParams(location.search);
  return query.has("q") ? new URLSearchParams(query.get("from") ?? "") : query;
}

/** Fills a text's `{names}`. A text with `one` and `other` forms is chosen by `count`. */
export function format(template, values = {}) {
  const form = template.other ? template[values.count === 1 ? "one" : "other"] : template;
  return form.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(settings.language));
}

/** A day in UTC, as the templates write it. */
export function day(instant) {
  const date = new Date(instant);
  const { day: pattern, months } = text.page.date;
  const month = months[date.getUTCMonth()];
  return format(pattern, { day: date.getUTCDate(), month, year: `${date.getUTCFullYear()}` });
}

/** An element. Strings among the children become text, so bundle text is safe in them. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value || value === 0) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

/** A description, whose spans in backticks are code. */
export const withCode = (description) =>
  description
    .split(/(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/)
    .map((part, n) => [part, "", h("code", {}, part)][n % 3]);

/** The marks for a standing, as okf/marks.html draws them in a listing. */
export function marks(standing) {
  const { status, tier } = standing;
  const warnings = warningsOf(standing);
  const mark = (kind, label) => h("span", { class: `okf-mark okf-mark--${kind}` }, label);
  return h(
    "span",
    { class: "okf-marks" },
    !["stable", ...warnings].includes(status) && mark("other", status),
    warnings.map((name) => {
      const { severity, words } = text.warnings[name];
      return mark(`${name} okf-mark--${severity}`, words);
    }),
    tier && mark(tier, text.trust.tier[tier]),
  );
}
