// Takes a reviewer through the queue's pages in turn. The walk lasts as long as the browser's tab.
import settings from "../settings.js";
import { format, h, siteUrl, text } from "../site.js";
import { bar, button, showFirstChange, withKey } from "./bar.js";

const KEY = "okf-walk";
const words = text.review.walk;

const load = () => JSON.parse(sessionStorage.getItem(KEY));
const save = (walk) => sessionStorage.setItem(KEY, JSON.stringify(walk));
const here = () => location.origin + location.pathname;
const stepHere = (walk) => walk?.steps.find((step) => step.url === here());

export const isWalking = () => Boolean(stepHere(load()));

export function start(tasks) {
  const steps = tasks.map(({ url, title }) => ({ url: siteUrl(url), title }));
  go({ steps, home: location.href }, 0);
}

function go(walk, position) {
  save({ ...walk, heading: position });
  location.assign(walk.steps[position]?.url ?? walk.home);
}

/** A page that has been moved meanwhile is reached by a redirect, and keeps its place. */
function arrive() {
  const walk = load();
  const step = walk?.steps[walk.heading];
  if (!step) return;
  if (document.querySelector("[data-okf-banner]")) step.url = here();
  save({ ...walk, heading: null });
}

/** Notes what was done to a page: `signed`, `disputed` or `changed`. With none, forgets it. */
export function record(outcome, url = here()) {
  const walk = load();
  const step = walk?.steps.find((each) => each.url === url);
  if (!step) return;
  step.outcome = outcome;
  save(walk);
}

export function next() {
  const walk = load();
  const step = stepHere(walk);
  step.outcome ??= settings.signs ? "skipped" : "read";
  go(walk, walk.steps.indexOf(step) + 1);
}

/** Ends the walk, and gives a line for each outcome, with its pages. */
export function finish() {
  const steps = load()?.steps ?? [];
  sessionStorage.removeItem(KEY);
  return Object.entries(words.outcomes).flatMap(([outcome, phrase]) => {
    const titles = steps.filter((step) => step.outcome === outcome).map((step) => step.title);
    return titles.length
      ? [format(phrase, { count: titles.length, titles: titles.join(", ") })]
      : [];
  });
}

export function mount() {
  const walk = load();
  const step = stepHere(walk);
  if (!step) return undefined;
  const [number, count] = [walk.steps.indexOf(step) + 1, walk.steps.length];
  const skips = settings.signs && (step.outcome ?? "skipped") === "skipped";
  const onwards = button(skips ? words.skip : number < count ? words.next : words.finish, next);
  const byIssue = document.querySelector("[data-okf-sign-off]")?.cloneNode(true);
  byIssue?.setAttribute("target", "_blank"); // so that the walk goes on in this tab
  const row = h(
    "nav",
    { class: "okf-bar__walk", "aria-label": words.label },
    byIssue,
    h("span", {}, format(words.progress, { number, count })),
    h("progress", { max: count, value: number - 1, "aria-label": words.label }),
    onwards,
    button(words.stop, () => go(load(), count)),
  );
  bar().append(row);
  showFirstChange();
  const ends = [withKey(onwards, skips ? "S" : "N"), () => row.remove()];
  return () => {
    for (const end of ends) end();
  };
}

arrive();
