// Redraws the review queue by the reader's clock and filters, which are kept in the URL.
import { whenPassed } from "./clock.js";
import { button } from "./queue/bar.js";
import { deletedRow, orphanRow, taskRow, wantedRow } from "./queue/rows.js";
import { matches, reasonTitles, sitting, valuesOf, waiting } from "./queue/tasks.js";
import { finish, start } from "./queue/walk.js";
import settings from "./settings.js";
import { format, h, isStale, siteUrl, text } from "./site.js";

const words = text.review;
const MORE = 50;
const [SITTINGS, USUAL_SITTING] = [[5, 10, 20, 60], 20];

/** The history's entry keeps how far each list is open, and the scroll, for Back. */
const remembered = () => history.state?.okfQueue ?? {};
const remember = (more) =>
  history.replaceState({ ...history.state, okfQueue: { ...remembered(), ...more } }, "");

function drawPart(part, items, row, least) {
  const name = part.dataset.part;
  const [rows, shown] = [part.querySelector("[data-rows]"), remembered()[name] ?? least];
  part.querySelector(".okf-count").textContent = format("{count}", { count: items.length });
  rows.replaceChildren(
    items.length
      ? h("ul", { class: "okf-rows" }, items.slice(0, shown).map(row))
      : h("p", { class: "okf-signals" }, words.nothing),
  );
  if (name === "waiting" && items.length) rows.prepend(plan(items));
  if (items.length <= shown) return;
  const more = button(format(words.more, { count: items.length - shown }), () => {
    remember({ [name]: shown + MORE });
    drawPart(part, items, row, least);
    rows.querySelectorAll("li")[shown].querySelector("a")?.focus();
  });
  rows.append(more);
}

function plan(tasks) {
  const choices = SITTINGS.map((count) =>
    h("option", { value: count }, format(words.plan.minutes, { count })),
  );
  const time = h(
    "select",
    { class: "okf-button", "aria-label": words.plan.label },
    choices,
    h("option", { value: Infinity }, words.plan.no_limit),
  );
  time.value = sessionStorage.getItem("okf-minutes") ?? USUAL_SITTING;
  const estimate = h("span");
  const go = button(words.walk.start, () => start(sitting(tasks, Number(time.value)).chosen), {
    class: "okf-button okf-button--main",
  });
  time.onchange = () => {
    sessionStorage.setItem("okf-minutes", time.value);
    const { chosen, minutes } = sitting(tasks, Number(time.value));
    estimate.textContent =
      chosen.length < tasks.length
        ? format(words.plan.some, { count: chosen.length, minutes })
        : format(words.plan.all, { count: minutes });
  };
  time.onchange();
  return h("p", { class: "okf-queue__plan" }, go, time, estimate);
}

async function showOutcome(element) {
  const lines = finish().map((line) => h("p", {}, line));
  const outcome = h(
    "div",
    { class: "okf-queue__outcome", hidden: !lines.length },
    h("div", { role: "status" }, lines),
  );
  element.prepend(outcome);
  if (settings.signs) (await import("./signing/commit.js")).offerCommit(outcome);
}

function draw(element, data, filters) {
  const tasks = data.tasks.filter((task) => matches(task, filters));
  const urls = new Set(tasks.map((task) => task.url));
  const isWanted = ({ from }) => !filters.length || from.some(([, url]) => urls.has(url));
  const lists = {
    waiting: [waiting(tasks), taskRow],
    deleted: [data.deleted.filter((page) => matches(page, filters)), deletedRow],
    wanted: [data.wanted.filter(isWanted), wantedRow],
    orphans: [tasks.filter((task) => !task.backlinks), orphanRow],
  };
  for (const part of element.querySelectorAll("[data-part]"))
    drawPart(part, ...lists[part.dataset.part], data.shown);
  const freshness = (task) =>
    task.stale_after ? (isStale(task) ? "stale" : "fresh") : task.freshness;
  for (const cell of element.querySelectorAll("td[data-tier]")) {
    const { tier, freshness: wanted } = cell.dataset;
    const count = tasks.filter((task) => task.tier === tier && freshness(task) === wanted).length;
    cell.textContent = format("{count}", { count });
  }
}

/** Fills the form, and returns what gives the chosen `[name, value]` pairs. */
function offerFilters(form, tasks, onChange) {
  const selects = [...form.querySelectorAll("select")];
  for (const select of selects) {
    const isReason = select.name === "reason";
    const values = isReason
      ? Object.keys(reasonTitles())
      : [...new Set(tasks.flatMap((task) => valuesOf(task, select.name)))].sort();
    select.length = 1;
    for (const value of values)
      select.append(h("option", { value }, isReason ? reasonTitles()[value] : value));
    const wanted = new URLSearchParams(location.search).get(select.name);
    select.value = values.includes(wanted) ? wanted : "";
  }
  const chosen = () => selects.filter(({ value }) => value).map(({ name, value }) => [name, value]);
  form.onchange = () => {
    const url = new URL(location);
    url.search = new URLSearchParams(chosen());
    history.replaceState(history.state, "", url);
    onChange();
  };
  form.hidden = false;
  return chosen;
}

export async function mount(element) {
  const data = await (await fetch(siteUrl(element.dataset.url), { cache: "no-cache" })).json();
  const form = element.querySelector("form");
  const update = () => draw(element, data, chosen());
  const chosen = form
    ? offerFilters(form, data.tasks, update)
    : () => [["owner", element.dataset.owner]];
  update();
  showOutcome(element);
  if (remembered().scroll) scrollTo(0, remembered().scroll);
  else element.querySelector(".okf-queue__plan button")?.focus({ preventScroll: true });
  element.addEventListener("click", ({ target }) => {
    if (target.closest("a")) remember({ scroll: scrollY });
  });
  const turns = data.tasks.flatMap((task) => (task.calls ?? []).map(([, from]) => from));
  return whenPassed([...new Set(turns)].filter(Boolean), update);
}
