// Redraws the review queue by the reader's clock and filters, which are kept in the URL.
import { whenPassed } from "./clock.js";
import { day, format, h, isStale, marks, now, siteUrl, text } from "./site.js";

const words = text.review;
const MORE = 50;

/** Whether a reason for review, `[reason, start, end]`, applies now. Either bound may be null. */
export const holds = ([, start, end]) =>
  !(now() < Date.parse(start)) && !(now() >= Date.parse(end));

function row(task) {
  const { dependants, backlinks, reviewer, stale_after } = task;
  const signals = [
    task.type,
    dependants && format(words.dependants, { count: dependants }),
    !dependants && backlinks && format(words.backlinks, { count: backlinks }),
    reviewer && format(words.reviewed, { reviewer }),
    stale_after && format(words.due, { date: day(stale_after) }),
  ];
  return h(
    "li",
    {},
    h("a", { href: siteUrl(task.url) }, task.title),
    marks(task),
    h(
      "p",
      { class: "okf-signals" },
      signals.filter(Boolean).map((each) => h("span", {}, each)),
    ),
  );
}

function drawPart(part, tasks, shown) {
  const rows = part.querySelector("[data-rows]");
  part.querySelector(".okf-count").textContent = format("{count}", { count: tasks.length });
  rows.replaceChildren(
    tasks.length
      ? h("ul", { class: "okf-rows" }, tasks.slice(0, shown).map(row))
      : h("p", { class: "okf-signals" }, words.nothing),
  );
  if (tasks.length <= shown) return;
  const label = format(words.more, { count: tasks.length - shown });
  const more = h("button", { class: "okf-button", type: "button" }, label);
  more.onclick = () => {
    drawPart(part, tasks, shown + MORE);
    rows.querySelectorAll("li > a")[shown].focus();
  };
  rows.append(more);
}

function draw(element, tasks, shown) {
  const freshness = (task) =>
    task.stale_after ? (isStale(task) ? "stale" : "fresh") : task.freshness;
  for (const cell of element.querySelectorAll("td[data-tier]")) {
    const { tier, freshness: wanted } = cell.dataset;
    const count = tasks.filter((task) => task.tier === tier && freshness(task) === wanted).length;
    cell.textContent = format("{count}", { count });
  }
  for (const part of element.querySelectorAll("[data-part]")) {
    const isCall = (call) => call[0] === part.dataset.part && holds(call);
    drawPart(
      part,
      tasks.filter((task) => task.calls.some(isCall)),
      shown,
    );
  }
}

/** The values under which a task is found. A folder takes in those below it. */
export function valuesOf(task, filter) {
  if (filter !== "folder") return task[filter] ? [task[filter]] : [];
  const names = task.folder ? task.folder.split("/") : [];
  return names.map((_, depth) => names.slice(0, depth + 1).join("/"));
}

export async function mount(element) {
  const { tasks, shown } = await (await fetch(siteUrl(element.dataset.url))).json();
  const form = element.querySelector("form");
  const selects = [...form.querySelectorAll("select")];
  for (const select of selects) {
    const values = [...new Set(tasks.flatMap((task) => valuesOf(task, select.name)))].sort();
    select.length = 1;
    for (const value of values) select.append(h("option", { value }, value));
    const wanted = new URLSearchParams(location.search).get(select.name);
    select.value = values.includes(wanted) ? wanted : "";
  }
  const chosen = () =>
    selects.filter((select) => select.value).map(({ name, value }) => [name, value]);
  const update = () => {
    const filters = chosen();
    const matches = (task) =>
      filters.every(([name, value]) => valuesOf(task, name).includes(value));
    draw(element, tasks.filter(matches), shown);
  };
  form.onchange = () => {
    const url = new URL(location);
    url.search = new URLSearchParams(chosen());
    history.replaceState(history.state, "", url);
    update();
  };
  form.hidden = false;
  update();
  const turns = tasks.flatMap((task) => task.calls.map(([, start]) => start));
  return whenPassed([...new Set(turns)].filter(Boolean), update);
}
