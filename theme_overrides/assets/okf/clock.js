// Keeps what okf/clock.html marked up true by the reader's clock, with no rebuild.
import { format, now, text } from "./site.js";

const RECHECK_MS = 60_000;

const hasCome = (instant) => now() >= Date.parse(instant);

export function applyClock(scope) {
  for (const element of scope.querySelectorAll("[data-okf-from]")) {
    element.hidden = !hasCome(element.dataset.okfFrom);
    if (!element.hidden && element.dataset.okfHtml) {
      element.innerHTML = element.dataset.okfHtml; // from our templates; a body can't set it
      delete element.dataset.okfHtml;
      applyClock(element);
    }
  }
  for (const element of scope.querySelectorAll("[data-okf-until]")) {
    element.hidden = hasCome(element.dataset.okfUntil);
  }
  for (const banner of scope.querySelectorAll("[data-okf-stale-after]")) {
    banner.dataset.freshness = hasCome(banner.dataset.okfStaleAfter) ? "stale" : "fresh";
  }
  for (const element of scope.querySelectorAll("[data-okf-stale-dates]")) {
    const due = Object.entries(JSON.parse(element.dataset.okfStaleDates));
    const count = due.reduce((sum, [instant, more]) => sum + (hasCome(instant) ? more : 0), 0);
    element.hidden = !count;
    element.textContent = format(text.listing.summary.stale, { count });
  }
  for (const element of scope.querySelectorAll("[data-okf-without-script]")) element.remove();
}

const followers = new Set();
let timer;

/** Calls `redraw` whenever the clock passes one of the instants. Returns what stops that. */
export function whenPassed(instants, redraw) {
  const count = () => instants.filter(hasCome).length;
  let passed = count();
  const follower = () => {
    if (count() === passed) return;
    passed = count();
    redraw();
  };
  followers.add(follower);
  return () => followers.delete(follower);
}

function tick() {
  applyClock(document);
  for (const follower of followers) follower();
}

/** Applies the clock now, and again while the page stays open. */
export function keepTime() {
  applyClock(document);
  if (!timer) timer = setInterval(tick, RECHECK_MS);
}
