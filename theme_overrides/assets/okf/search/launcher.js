// The search button and its shortcuts. Everything else loads when one of them is used.
import { h, text } from "../site.js";

let early = null; // what is typed while the dialog loads

async function launch() {
  if (early) return;
  early = { typed: "", entered: false };
  try {
    (await import("./dialog.js")).open(early);
  } finally {
    early = null;
  }
}

function remember(key) {
  if (key === "Enter") early.entered = true;
  else if (key === "Backspace") early.typed = early.typed.slice(0, -1);
  else if (key.length === 1) early.typed += key;
  else return false;
  return true;
}

function onKey(event) {
  if (event.isComposing || !event.key || document.querySelector(".okf-search[open]")) return;
  const [target] = event.composedPath();
  const isTyping =
    target.isContentEditable ||
    target.matches?.("textarea, select, input:not([type=checkbox], [type=radio])");
  const hasModifier = event.ctrlKey || event.metaKey;
  if (early && !hasModifier) {
    if (!remember(event.key)) return;
  } else if (hasModifier ? event.key === "k" : event.key === "/" && !isTyping) launch();
  else return;
  event.preventDefault();
  event.stopPropagation();
}

function place(button) {
  const header = document.querySelector(".md-header__inner");
  const brand = document.querySelector(".navbar .navbar-brand");
  if (header) header.insertBefore(button, header.querySelector(":scope > .md-header__source"));
  else if (brand) brand.parentElement.insertBefore(button, brand.nextSibling);
  else document.body.prepend(button);
}

export function mount() {
  addEventListener("keydown", onKey, { capture: true }); // adding it again does nothing
  if (document.querySelector(".okf-search-button")) return;
  const button = h(
    "button",
    {
      type: "button",
      class: "okf-search-button",
      "aria-label": text.search.name,
      "aria-haspopup": "dialog",
      "aria-keyshortcuts": "/ Control+K Meta+K",
    },
    h("span", {}, text.search.name),
    h("kbd", { "aria-hidden": "true" }, "/"),
  );
  button.addEventListener("click", launch);
  place(button);
}
