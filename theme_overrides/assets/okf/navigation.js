// Mends two gaps in Material: its menu in a narrow window takes no keys, and a link can't reach
// into a closed tab.
import { text } from "./site.js";

const drawer = () => document.getElementById("__drawer");
const menuButton = () => document.querySelector('.md-header__button[for="__drawer"]');

/** Opens the tabs and the folded blocks around what the address names. */
function revealTarget() {
  const id = location.hash.slice(1);
  const target = [...document.querySelectorAll("article [id]")].find(
    (each) => each.id === id || encodeURIComponent(each.id) === id,
  );
  if (!target || target.checkVisibility()) return;
  for (let inner = target; inner.parentElement; inner = inner.parentElement) {
    const outer = inner.parentElement;
    if (outer.matches("details")) outer.open = true;
    if (outer.matches(".tabbed-content")) {
      const inputs = outer.parentElement.querySelectorAll(":scope > input");
      inputs[[...outer.children].indexOf(inner)]?.click();
    }
  }
  target.scrollIntoView();
}

/** The menu is a stack of panes, of which only the top one may take the focus. */
function focusTopPane() {
  const panes = [...document.querySelectorAll(".md-nav--primary, .md-nav--primary .md-nav")];
  const top = panes.findLast((pane) => pane.checkVisibility({ visibilityProperty: true }));
  const stops = [...top.querySelectorAll(":scope > .md-nav__list :is(a, [tabindex='0'])")];
  stops.find((each) => each.checkVisibility())?.focus({ preventScroll: true });
}

function onToggle({ target }) {
  if (!target.matches("#__drawer, .md-nav__toggle") || !menuButton()?.checkVisibility()) return;
  menuButton().setAttribute("aria-expanded", drawer().checked);
  if (drawer().checked) focusTopPane();
  else menuButton().focus();
}

/** Material itself takes Enter on a label for a click. */
function onKey(event) {
  if (event.key === "Escape" && drawer()?.checked) drawer().click();
  if (event.key === " " && event.target.matches("label[tabindex]")) {
    event.preventDefault();
    event.target.click();
  }
}

export function mountNavigation() {
  addEventListener("hashchange", revealTarget); // adding it again does nothing
  addEventListener("change", onToggle);
  addEventListener("keydown", onKey);
  revealTarget();
  const labels = document.querySelectorAll(".md-nav--primary .md-nav .md-nav__title[for]");
  for (const label of [menuButton(), ...labels].filter(Boolean)) label.tabIndex = 0;
  menuButton()?.setAttribute("role", "button");
  menuButton()?.setAttribute("aria-label", text.page.menu);
}
