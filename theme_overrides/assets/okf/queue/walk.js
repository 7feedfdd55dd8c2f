// Takes a reviewer through the queue's pages in turn. The walk lasts as long as the browser's tab.
import { format, h, siteUrl, text } from "../site.js";
import { bar, button, withKey } from "./bar.js";

const KEY = "okf-walk";
const words = text.review.walk;

const load = () => JSON.parse(sessionStorage.getItem(KEY));
const here = () => location.origin + location.pathname;

export const isWalking = () => Boolean(load()?.urls.includes(here()));

export function start(tasks) {
  go({ urls: tasks.map((task) => siteUrl(task.url)), seen: [], home: location.href }, 0);
}

function go(walk, position) {
  sessionStorage.setItem(KEY, JSON.stringify(walk));
  location.assign(walk.urls[position] ?? walk.home);
}

/** Goes on to the next page. One that is skipped doesn't count as gone through. */
export function next({ skips = false } = {}) {
  const walk = load();
  const seen = walk.seen.filter((url) => url !== here());
  go({ ...walk, seen: skips ? seen : [...seen, here()] }, walk.urls.indexOf(here()) + 1);
}

/** Ends the walk, and says how it went. */
export function finish() {
  const count = load()?.seen.length;
  sessionStorage.removeItem(KEY);
  return count ? format(words.done, { count }) : "";
}

export function mount() {
  if (!isWalking()) return undefined;
  const walk = load();
  const [number, count] = [walk.urls.indexOf(here()) + 1, walk.urls.length];
  const skip = button(words.skip, () => next({ skips: true }));
  const onwards = button(number < count ? words.next : words.finish, () => next());
  const row = h(
    "nav",
    { class: "okf-bar__walk", "aria-label": words.label },
    h("span", {}, format(words.progress, { number, count })),
    h("progress", { max: count, value: number - 1, "aria-label": words.label }),
    skip,
    onwards,
    button(words.stop, () => go(walk, count)),
  );
  bar().append(row);
  const ends = [withKey(skip, "S"), withKey(onwards, "N"), () => row.remove()];
  return () => {
    for (const end of ends) end();
  };
}
