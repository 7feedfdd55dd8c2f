// The colours of graph.css and marks.css, in a form that a canvas can use.

/** The commonest types get a colour each, and the rest share the last one. */
export const TYPE_COLOURS = 9;

export function readPalette(element) {
  const style = getComputedStyle(element);
  const value = (name) => style.getPropertyValue(`--okf-${name}`).trim();
  const types = Array.from({ length: TYPE_COLOURS + 1 }, (_, index) => value(`type-${index}`));
  return {
    ...Object.fromEntries(
      ["text", "page", "muted", "warn", "bad", "link"].map((name) => [name, value(name)]),
    ),
    font: style.fontFamily,
    ofKind: (kind) => types[Math.min(kind, TYPE_COLOURS)],
  };
}

/** Material sets its scheme on the body, and the mkdocs theme on the root. */
export function onPaletteChange(callback, signal) {
  const observer = new MutationObserver(callback);
  const attributeFilter = ["data-md-color-scheme", "data-md-color-primary", "data-bs-theme"];
  for (const element of [document.documentElement, document.body])
    observer.observe(element, { attributeFilter });
  signal.addEventListener("abort", () => observer.disconnect());
}
