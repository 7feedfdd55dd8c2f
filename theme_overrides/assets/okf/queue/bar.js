// The bar at the bottom of the window, which the walk through the queue and signing share.
import { h } from "../site.js";

export function bar() {
  const found = document.querySelector(".okf-bar");
  return found ?? document.body.appendChild(h("div", { class: "okf-bar" }));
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
