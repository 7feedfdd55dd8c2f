// Asks for a successor or for an owner.
import { button } from "../queue/bar.js";
import { format, h, siteUrl, text } from "../site.js";

const words = text.signing;
const MOST_OFFERED = 6;

const concepts = async () =>
  (await (await fetch(siteUrl("okf.json"), { cache: "no-cache" })).json()).concepts;

/** `done` gets the form's values, unless the person cancels. */
function show(title, fields, label, done) {
  const dialog = h("dialog", { class: "okf-dialog", "aria-label": title });
  const form = h(
    "form",
    {},
    h("h2", {}, title),
    fields,
    h(
      "p",
      { class: "okf-dialog__buttons" },
      button(words.cancel, () => dialog.close()),
      h("button", { class: "okf-button okf-button--main" }, label),
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    done(Object.fromEntries(new FormData(form)));
    dialog.close();
  };
  dialog.onclose = () => dialog.remove();
  dialog.onkeydown = (event) => event.stopPropagation(); // or the theme's shortcuts would act
  dialog.append(form);
  document.body.append(dialog);
  dialog.showModal();
}

/** The concepts that hold every word, those with the words in their titles first. */
function found(candidates, query) {
  const wanted = query.toLowerCase().split(/\s+/).filter(Boolean);
  const holds = (part) => wanted.every((word) => part.toLowerCase().includes(word));
  const hits = candidates.filter((each) =>
    holds(`${each.title} ${each.id} ${each.description ?? ""}`),
  );
  const ranked = hits.sort(
    (a, b) => holds(b.title) - holds(a.title) || a.title.length - b.title.length,
  );
  return wanted.length ? ranked.slice(0, MOST_OFFERED) : [];
}

export async function askForSuccessor(page, done) {
  const labels = words.retire;
  const all = await concepts();
  const own = all.find((each) => each.url === page.url);
  const candidates = all.filter((each) => each.bundle === own?.bundle && each !== own);
  const choice = (value, checked, ...label) =>
    h("label", {}, h("input", { type: "radio", name: "successor", value, checked }), label);
  const choices = h("div", { role: "radiogroup", "aria-label": labels.successor });
  const search = h("input", { type: "search", autocomplete: "off" });
  const offer = () => {
    const hits = found(candidates, search.value);
    choices.replaceChildren(
      ...hits.map((each, i) => choice(each.id, i === 0, each.title, h("small", {}, each.id))),
      choice("", !hits.length, labels.none),
    );
  };
  search.oninput = offer;
  offer();
  const fields = [
    h("p", {}, labels.about),
    h("label", {}, labels.search, search),
    choices,
    h("label", {}, labels.reason, h("input", { name: "reason", autocomplete: "off" })),
  ];
  show(format(labels.title, page), fields, labels.button, done);
}

export async function askForOwner(page, present, done) {
  const labels = words.owner;
  const known = [...new Set((await concepts()).flatMap((each) => each.owners))].sort();
  const input = h("input", { name: "owner", value: present, list: "__okf-owners" });
  const fields = [
    h("label", {}, labels.name, input),
    h(
      "datalist",
      { id: "__okf-owners" },
      known.map((value) => h("option", { value })),
    ),
    h("p", {}, labels.about),
  ];
  show(format(labels.title, page), fields, labels.save, done);
  input.select();
}
