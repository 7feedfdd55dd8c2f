// The entry point: brings each page to life, on load and after each instant navigation.
import { keepTime } from "./clock.js";
import { mountNavigation } from "./navigation.js";
import { watchLinks } from "./preview.js";
import settings from "./settings.js";

let cleanUps = [];

function mountPage() {
  for (const pending of cleanUps) pending.then((cleanUp) => cleanUp?.());
  keepTime();
  mountNavigation();
  cleanUps = [...document.querySelectorAll("[data-okf-module]")].map(async (element) => {
    const module = await import(`./${element.dataset.okfModule}.js`);
    return module.mount(element);
  });
  if (sessionStorage.getItem("okf-walk"))
    cleanUps.push(import("./queue/walk.js").then((walk) => walk.mount()));
  if (settings.search) import("./search/launcher.js").then((launcher) => launcher.mount());
}

watchLinks();
if (settings.signs) import("./signing/session.js");
window.location$?.subscribe(() => setTimeout(mountNavigation)); // a link within the page
if (window.document$?.subscribe) window.document$.subscribe(mountPage);
else mountPage();
