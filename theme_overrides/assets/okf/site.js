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

/** Whether a warning has reached it from a page that it relies on. */
export const reliesOnTrouble = (standing) =>
  warningsOf(standing).some((name) => name.startsWith("relies-on-"));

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
