// The dialogs of the review bar. Each calls `done` with its values, which gives any refusal.
import { button } from "../queue/bar.js";
import { format, h, siteUrl, text } from "../site.js";
import { ask, say } from "./session.js";

const words = text.signing;
const MOST_OFFERED = 6;

/** Null, after saying so, if the server doesn't answer. */
async function concepts() {
  try {
    return (await (await fetch(siteUrl("okf.json"), { cache: "no-cache" })).json()).concepts;
  } catch {
    say(words.unreachable, null, true);
    return null;
  }
}

async function fromServer(action, { url }) {
  const answer = await ask(action, { url });
  if (!answer.ok) say(answer.message, null, true);
  return answer.ok ? answer : null;
}

/** It stays open after a refusal, so that nothing that was typed is lost. */
function show(title, fields, label, done) {
  const dialog = h("dialog", { class: "okf-dialog", "aria-label": title });
  const refusal = h("p", { class: "okf-dialog__refusal", role: "alert" });
  const form = h(
    "form",
    {},
    h("h2", {}, title),
    fields,
    refusal,
    h(
      "p",
      { class: "okf-dialog__buttons" },
      button(words.cancel, () => dialog.close()),
      h("button", { class: "okf-button okf-button--main" }, label),
    ),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    refusal.textContent = await done(Object.fromEntries(new FormData(form)));
    if (!refusal.textContent) dialog.close();
  };
  dialog.onclose = () => dialog.remove();
  dialog.onkeydown = (event) => event.stopPropagation(); // or the theme's shortcuts would act
  dialog.append(form);
  document.body.append(dialog);
  dialog.showModal();
}

const isRetired = (concept) => concept.warnings.includes("deprecated");

/** The concepts that hold every word, current ones first, and then by their titles. */
function found(candidates, query) {
  const wanted = query.toLowerCase().split(/\s+/).filter(Boolean);
  const holds = (part) => wanted.every((word) => part.toLowerCase().includes(word));
  const hits = candidates.filter((each) =>
    holds(`${each.title} ${each.id} ${each.description ?? ""}`),
  );
  const ranked = hits.sort(
    (a, b) =>
      isRetired(a) - isRetired(b) ||
      holds(b.title) - holds(a.title) ||
      a.title.length - b.title.length,
  );
  return wanted.length ? ranked.slice(0, MOST_OFFERED) : [];
}

export async function askForSuccessor(page, done) {
  const labels = words.retire;
  const all = await concepts();
  if (!all) return;
  const own = all.find((each) => each.url === page.url);
  const candidates = all.filter((each) => each.bundle === own?.bundle && each !== own);
  const choice = (value, checked, ...label) => {
    const input = h("input", { type: "radio", name: "successor", checked });
    input.value = value; // an empty one too, or the form would send "on"
    return h("label", {}, input, label);
  };
  const about = (each) =>
    [each.id, isRetired(each) && text.warnings.deprecated.words].filter(Boolean).join(" · ");
  const choices = h("div", { role: "radiogroup", "aria-label": labels.successor });
  const search = h("input", { type: "search", autocomplete: "off" });
  const offer = () => {
    const hits = found(candidates, search.value);
    const best = hits.find((each) => !isRetired(each));
    choices.replaceChildren(
      ...hits.map((each) =>
        choice(each.id, each === best, each.title, h("small", {}, about(each))),
      ),
      choice("", !best, labels.none),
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
  const all = await concepts();
  if (!all) return;
  const known = [...new Set(all.flatMap((each) => each.owners))].sort();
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

export function askForDispute(page, done) {
  const labels = words.dispute;
  const quote = getSelection().toString().replace(/\s+/g, " ").trim();
  const field = (name, more) => h("input", { name, autocomplete: "off", maxlength: 1000, ...more });
  const fields = [
    h("label", {}, labels.reason, field("reason", { required: true })),
    h("label", {}, labels.quote, field("quote", { value: quote })),
    h("p", {}, labels.about),
  ];
  show(format(labels.title, page), fields, labels.button, done);
}

export async function askForEdit(page, done) {
  const labels = words.edit;
  const file = await fromServer("source", page);
  if (!file) return;
  const box = h("textarea", { name: "text", rows: 18, spellcheck: "false" });
  box.value = file.text;
  box.setSelectionRange(file.body_start, file.body_start);
  const fields = [h("label", {}, labels.name, box), h("p", {}, labels.about)];
  show(format(labels.title, page), fields, labels.save, (values) =>
    done({ ...values, version: file.version }),
  );
}

export async function askToRestore(page, done) {
  const labels = words.restore;
  const change = await fromServer("restore-preview", page);
  if (!change) return;
  const kinds = { "+": "ins", "-": "del" };
  const lines = change.lines.map((line) => h(kinds[line[0]] ?? "span", {}, `${line}\n`));
  const fields = [
    h("p", {}, labels.about),
    h("pre", { tabindex: 0 }, lines),
    change.files.length > 0 &&
      h("p", {}, format(labels.other_files, { files: change.files.join(", ") })),
  ];
  show(format(labels.title, page), fields, labels.button, () => done({ version: change.version }));
}
