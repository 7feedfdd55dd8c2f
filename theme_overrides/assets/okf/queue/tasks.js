// Questions about the queue that mkdocs_okf/site/views/review.py writes.
import { now, text } from "../site.js";

const WORDS_A_MINUTE = 200;
const MINUTES_TO_DECIDE = 0.25;
const SITTING_MINUTES = 20;
const LESS_URGENT = { due: 1, never_reviewed: 2 };

/** Whether a reason for review, `[reason, start, end]`, applies now. Either bound may be null. */
export const holds = ([, start, end]) =>
  !(now() < Date.parse(start)) && !(now() >= Date.parse(end));

export const reasonsOf = (task) => (task.calls ?? []).filter(holds).map(([reason]) => reason);

/** The title of each reason. Of two warnings that share one, the first names it. */
export function reasonTitles() {
  const titles = {};
  for (const { reason, words } of Object.values(text.warnings))
    if (reason) titles[reason] ??= words;
  for (const [reason, { title }] of Object.entries(text.review.needs)) titles[reason] = title;
  return titles;
}

/** Those with a reason: first any with a warning, then those due soon, then the never reviewed. */
export function waiting(tasks) {
  const urgency = (task) => Math.min(...reasonsOf(task).map((reason) => LESS_URGENT[reason] ?? 0));
  return [0, 1, 2].flatMap((level) => tasks.filter((task) => urgency(task) === level));
}

/** The values under which a task is found. A folder takes in those below it. */
export function valuesOf(task, filter) {
  if (filter === "reason") return reasonsOf(task);
  if (filter !== "folder") return [task[filter] ?? []].flat();
  const names = task.folder ? task.folder.split("/") : [];
  return names.map((_, depth) => names.slice(0, depth + 1).join("/"));
}

/** `filters` are `[name, value]` pairs. */
export const matches = (task, filters) =>
  filters.every(([name, value]) => valuesOf(task, name).includes(value));

/** How many of the first tasks fit into one sitting, and the minutes that they take. */
export function sitting(tasks) {
  let [count, minutes] = [0, 0];
  for (const task of tasks) {
    const more = (task.words ?? 0) / WORDS_A_MINUTE + MINUTES_TO_DECIDE;
    if (count && minutes + more > SITTING_MINUTES) break;
    [count, minutes] = [count + 1, minutes + more];
  }
  return { count, minutes: Math.max(Math.round(minutes), 1) };
}
