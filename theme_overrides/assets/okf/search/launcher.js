// The search button and its shortcuts. Everything else loads when one of them is used.
import { h, text } from "../site.js";

const FIELDS = "textarea, select, input:not([type=checkbox], [type=radio])";

async function launch() {
  // An unseen field takes what is typed while the dialog loads, and raises a phone's keyboard.
  const early = h("input", { class: "okf-search-early", "aria-label": text.search.name });
  const opener = document.activeElement;
  let entered = false;
  early.addEventListener("keydown", ({ key }) => (entered ||= key === "Enter"));
  document.body.append(early);
  early.focus();
  const { open } = await import("./dialog.js").finally(() => {
    opener.focus({ preventScroll: true }); // the dialog returns the focus to where it found it
    early.remove();
  });
  open({ typed: early.value, entered });
}

async function followAddress() {
  const isWanted = new URLSearchParams(location.search).has("q");
  if (isWanted || document.querySelector(".okf-search[open]"))
    (await import("./dialog.js")).followAddress();
}

function onKey(event) {
  if (event.isComposing || document.querySelector(".okf-search[open], .okf-search-early")) return;
  const [target] = event.composedPath();
  const isTyping = target.isContentEditable || target.matches?.(FIELDS);
  const hasModifier = event.ctrlKey || event.metaKey;
  if (hasModifier ? event.key === "k" : event.key === "/" && !isTyping) {
    event.preventDefault();
    event.stopPropagation();
    launch();
  }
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
  addEventListener("popstate", followAddress);
  addEventListener("pageshow", followAddress); // when Back restores the page as it was left
  followAddress();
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
