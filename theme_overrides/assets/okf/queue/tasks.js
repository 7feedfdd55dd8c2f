// Questions about the queue that mkdocs_okf/site/views/review.py writes.
import { now, text } from "../site.js";

const WORDS_A_MINUTE = 200;
const MINUTES_TO_DECIDE = 0.25;
const URGENCY = { disputed: -1, due: 1, never_reviewed: 2 };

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

/** Those with a reason: the disputed, any with a warning, those due soon, the never reviewed. */
export function waiting(tasks) {
  const urgency = (task) => Math.min(...reasonsOf(task).map((reason) => URGENCY[reason] ?? 0));
  return [-1, 0, 1, 2].flatMap((level) => tasks.filter((task) => urgency(task) === level));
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

/** The most pressing tasks that fit into the time, or else the first, and the minutes they take. */
export function sitting(tasks, limit) {
  const minutesOf = (task) => (task.words ?? 0) / WORDS_A_MINUTE + MINUTES_TO_DECIDE;
  let [chosen, minutes] = [[], 0];
  for (const task of tasks) {
    if (minutes + minutesOf(task) > limit) continue;
    chosen.push(task);
    minutes += minutesOf(task);
  }
  if (!chosen.length) [chosen, minutes] = [[tasks[0]], minutesOf(tasks[0])];
  return { chosen, minutes: Math.max(Math.round(minutes), 1) };
}
