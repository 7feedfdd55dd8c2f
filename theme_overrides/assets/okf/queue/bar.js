// The bar at the bottom of the window, which the walk through the queue and signing share.
import { h } from "../site.js";

export function bar() {
  const found = document.querySelector(".okf-bar");
  // It comes first in the page, so that the first Tab reaches it.
  return (
    found ?? document.body.insertBefore(h("div", { class: "okf-bar" }), document.body.firstChild)
  );
}

/** Scrolls to the first change, if the bar or the window's end hides it. */
export function showFirstChange() {
  const change = document.querySelector("[data-okf-changes] :is(ins, del)");
  const isHidden = change?.getBoundingClientRect().bottom > bar().getBoundingClientRect().top;
  if (isHidden && !location.hash) change.scrollIntoView({ block: "center" });
}

export function button(label, onclick, attributes = {}) {
  const element = h("button", { class: "okf-button", type: "button", ...attributes }, label);
  element.onclick = onclick;
  return element;
}

/** Clicks the button when its key is pressed, unless the reader is typing. Returns what ends that. */
export function withKey(element, key) {
  element.setAttribute("aria-keyshortcuts", key);
  element.append(h("kbd", { "aria-hidden": "true" }, key));
  const listener = (event) => {
    const isTyping = event.target.closest?.("input, textarea, select, dialog, [contenteditable]");
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    if (isTyping || !isPlain || event.key.toUpperCase() !== key) return;
    event.preventDefault();
    event.stopPropagation(); // the theme has its own uses for N and S
    element.click();
  };
  addEventListener("keydown", listener, true);
  return () => removeEventListener("keydown", listener, true);
}
