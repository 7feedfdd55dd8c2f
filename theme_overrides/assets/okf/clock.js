// Keeps what okf/clock.html marked up true by the reader's clock, with no rebuild.
import { now } from "./site.js";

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
  for (const element of scope.querySelectorAll("[data-okf-without-script]")) element.remove();
}

let timer;

/** Applies the clock now, and again while the page stays open. */
export function keepTime() {
  applyClock(document);
  if (!timer) timer = setInterval(() => applyClock(document), RECHECK_MS);
}
