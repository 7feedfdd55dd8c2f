// Draws the rows of the queue's lists, as okf/queue.html and okf/review.html do.
import { day, format, h, marks, siteUrl, text } from "../site.js";
import { reasonsOf, reasonTitles } from "./tasks.js";

const words = text.review;

const link = (title, url) => h("a", { href: siteUrl(url) }, title);

function reason(name, { changed_sources, dispute, to_replace, stale_after, tier }) {
  const { reasons } = words;
  if (name === "source_changed" && changed_sources) {
    const key = tier === "human-reviewed" ? "named_source" : "named_source_unreviewed";
    return format(reasons[key], { names: changed_sources.slice(0, 3).join(", ") });
  }
  if (name === "disputed" && dispute) return format(reasons.disputed_for, { reason: dispute });
  if (name === "relies_on_deprecated" && to_replace) {
    const advice = ([old, successor]) =>
      format(successor ? reasons.replace : reasons.no_successor, { old, new: successor });
    return to_replace.slice(0, 3).map(advice).join(" ");
  }
  const dated = reasons[`${name}_on`];
  if (dated && stale_after) return format(dated, { date: day(stale_after) });
  return reasons[name] ?? `${reasonTitles()[name]}.`;
}

export function taskRow(task) {
  const { dependants, backlinks, reviewer } = task;
  const signals = [
    task.type,
    format(words.words, { count: task.words ?? 0 }),
    dependants && format(words.dependants, { count: dependants }),
    !dependants && backlinks && format(words.backlinks, { count: backlinks }),
    reviewer && format(words.reviewed, { reviewer }),
  ];
  const reasons = reasonsOf(task).flatMap((name) => [
    h("span", { "data-reason": name }, reason(name, task)),
    " ",
  ]);
  return h(
    "li",
    {},
    link(task.title, task.url),
    marks(task),
    h("p", { class: "okf-queue__reasons" }, reasons),
    h(
      "p",
      { class: "okf-signals" },
      signals.filter(Boolean).map((each) => h("span", {}, each)),
    ),
  );
}

export const orphanRow = (task) => h("li", {}, link(task.title, task.url), marks(task));

export const deletedRow = ({ title, file }) => h("li", {}, title, h("p", {}, h("code", {}, file)));

export function wantedRow({ name, from }) {
  const links = from.slice(0, 2).flatMap(([title, url], i) => [i ? ", " : " ", link(title, url)]);
  const count = format(words.wanted.count, { count: from.length });
  return h("li", {}, h("code", {}, name.slice(0, 200)), h("p", {}, count, links));
}
