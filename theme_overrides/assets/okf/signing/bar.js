// A concept's controls: Sign off, Retire, Set owner and Undo.
import { bar, button, withKey } from "../queue/bar.js";
import { isWalking, next } from "../queue/walk.js";
import { format, h, text } from "../site.js";
import { askForOwner, askForSuccessor } from "./dialogs.js";
import { ask, say, sayOnNextPage, token, undo } from "./session.js";

const words = text.signing;
const NEXT_CHECKS = [30, 90, 180, 365];

function outcome(answer, page) {
  const { done, repeat, still_stale, machine } = words.sign_off;
  return [
    answer.changed ? format(done, page) : repeat,
    !answer.by.startsWith("human:") && format(machine, { actor: answer.by }),
    answer.stale && still_stale,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Does something to the page, and then shows it anew or goes on with the walk. */
async function act(row, page, action, request, said) {
  row.inert = true;
  const answer = await ask(action, { url: page.url, ...request });
  if (!answer.ok && !answer.outdated) {
    row.inert = false;
    say(answer.message, null, true);
    return;
  }
  const goesOn = answer.ok && action !== "owner" && !answer.stale && isWalking();
  if (answer.ok) sayOnNextPage(said(answer), goesOn && answer.changed && page);
  else sayOnNextPage(words.sign_off.changed, null, true);
  if (goesOn) next();
  else {
    scrollTo(0, 0); // where the banner and the changes are
    location.reload();
  }
}

function nextCheck() {
  const { next_check, no_change, in_days } = words.sign_off;
  return h(
    "select",
    { class: "okf-button", "aria-label": next_check },
    h("option", { value: "" }, no_change),
    NEXT_CHECKS.map((count) => h("option", { value: count }, format(in_days, { count }))),
  );
}

export async function mount(element) {
  const { url, title, digest, status, owner } = element.dataset;
  const page = { url, title };
  const state = token() ? await ask("state", { url }) : { message: words.no_token };
  if (!state.ok) return say(state.message, null, true);

  const row = h("section", { class: "okf-bar__signing", "aria-label": words.label });
  const days = nextCheck();
  const signOff = button(
    words.sign_off.button,
    () => {
      const request = { digest, days: Number(days.value) || null };
      act(row, page, "sign-off", request, (answer) => outcome(answer, page));
    },
    { class: "okf-button okf-button--main" },
  );
  const viaDialog = (action, dialog) =>
    button(words[action].button, () =>
      dialog((request) => act(row, page, action, request, () => format(words[action].done, page))),
    );
  const controls = [
    signOff,
    h("span", { class: "okf-bar__actor" }, format(words.as, { actor: state.by })),
    days,
    status !== "deprecated" && viaDialog("retire", (done) => askForSuccessor(page, done)),
    viaDialog("owner", (done) => askForOwner(page, owner, done)),
    state.can_undo && button(words.undo.button, () => undo(page)),
  ];
  row.append(...controls.filter(Boolean));
  bar().append(row);
  const endKey = isWalking() ? withKey(signOff, "V") : undefined;
  return () => {
    endKey?.();
    row.remove();
    bar().querySelector(".okf-bar__outcome")?.remove();
  };
}
