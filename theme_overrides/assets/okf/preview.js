// Shows a page's title, description and verdict when a link or citation is hovered or focused,
// and why a marked link leads nowhere when it is tapped too.
import { applyClock } from "./clock.js";
import { h, siteUrl } from "./site.js";

const DELAY_MS = 250;
const GAP = 8;
const MAX_BYTES = 300_000; // the banner is near the top, and an index may be megabytes long
const MARKED = ".okf-missing";
const LINKS = `:is(article, [role=main]) a[href]:not(.headerlink, .okf-back, .okf-chip, .okf-type), ${MARKED}`;
const NO_PREVIEW = "nav, .okf-actions, .okf-summary, .okf-preview, [data-okf-module^=graph]";

const pages = new Map();
let current, card, timer;

async function fetchTop(url) {
  const response = await fetch(url);
  if (!response.ok || !response.headers.get("content-type")?.includes("html")) return "";
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let html = "";
  while (html.length < MAX_BYTES) {
    const { value, done } = await reader.read();
    if (done) return html;
    html += value;
  }
  await reader.cancel();
  return html;
}

/** A copy that is only to be read: no ids, no links, and no claim to be this page's banner. */
function inert(original) {
  const copy = h("div", { class: original.className }, ...original.cloneNode(true).childNodes);
  applyClock(copy);
  for (const back of copy.querySelectorAll(".okf-back, img")) back.remove();
  for (const link of copy.querySelectorAll("a")) link.replaceWith(h("b", {}, ...link.childNodes));
  for (const element of copy.querySelectorAll("[id]")) element.removeAttribute("id");
  return copy;
}

async function pageParts(link) {
  const url = link.origin + link.pathname;
  const isPage = /(\/|\.html)$/.test(url) && url.startsWith(siteUrl(""));
  if (!isPage || link.pathname === location.pathname) return [];
  if (!pages.has(url))
    pages.set(
      url,
      fetchTop(url).catch(() => ""),
    );
  const page = new DOMParser().parseFromString(await pages.get(url), "text/html");
  const parts = [".okf-title", ".okf-title + .okf-description", "[data-okf-banner]"];
  return parts
    .map((part) => page.querySelector(part))
    .filter(Boolean)
    .map(inert);
}

async function partsFor(link) {
  if (link.matches(MARKED)) return [h("div", {}, link.title)];
  if (!link.closest(".okf-cite")) return pageParts(link);
  const note = document.getElementById(decodeURIComponent(link.hash.slice(1)));
  const source = note.querySelector(":scope > a:not(.okf-back), :scope > div > a:first-child");
  const page = source ? await pageParts(source) : [];
  const signals = note.querySelectorAll(".okf-signals");
  const isSource = signals.length > 0 || link.closest(".okf-cite--quiet");
  return page.length && isSource ? [...page, ...[...signals].map(inert)] : [inert(note)];
}

async function show(link) {
  const parts = await partsFor(link);
  if (link !== current || !link.isConnected || !parts.length) return;
  card = h("div", { class: "okf-preview md-typeset", id: "__okf-preview", role: "tooltip" }, parts);
  document.body.append(card);
  link.setAttribute("aria-describedby", card.id);
  const box = link.getBoundingClientRect();
  const fitsBelow = box.bottom + GAP + card.offsetHeight < innerHeight;
  const top = fitsBelow ? box.bottom + GAP : Math.max(box.top - GAP - card.offsetHeight, 0);
  const room = document.documentElement.clientWidth - card.offsetWidth - GAP;
  card.style.top = `${top + scrollY}px`;
  card.style.left = `${Math.max(Math.min(box.left, room), GAP) + scrollX}px`;
}

function turnTo(link) {
  clearTimeout(timer);
  if (link && link === current && card) return;
  card?.remove();
  current?.removeAttribute("aria-describedby");
  [current, card] = [link, null];
  if (link) timer = setTimeout(() => show(link), DELAY_MS);
}

function onPoint({ target, pointerType }) {
  if (pointerType === "touch") return;
  const link = target.closest(LINKS);
  if (card?.contains(target))
    clearTimeout(timer); // the reader may move onto the card
  else if (link instanceof HTMLElement && !link.closest(NO_PREVIEW)) turnTo(link);
  else if (current) {
    clearTimeout(timer);
    timer = setTimeout(() => turnTo(null), DELAY_MS);
  }
}

export function watchLinks() {
  document.addEventListener("pointerover", onPoint);
  document.addEventListener(
    "focusin",
    (event) => event.target.matches(":focus-visible") && onPoint(event),
  );
  document.addEventListener("click", ({ target }) => turnTo(target.closest(`span${MARKED}`)), true);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && turnTo(null));
}
