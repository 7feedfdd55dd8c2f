// A concept's controls: Sign off, Dispute, Edit, Restore, Retire, Set owner and Undo.
import { bar, button, showFirstChange, withKey } from "../queue/bar.js";
import { isWalking, next, record } from "../queue/walk.js";
import { format, h, text } from "../site.js";
import {
  askForDispute,
  askForEdit,
  askForOwner,
  askForSuccessor,
  askToRestore,
} from "./dialogs.js";
import { ask, say, sayOnNextPage, token, undo } from "./session.js";

const words = text.signing;
const NEXT_CHECKS = [30, 90, 180, 365];
const OUTCOMES = { "sign-off": "signed", dispute: "disputed" };
const ENDS_THE_STEP = ["sign-off", "dispute", "retire"];

function signedOff(answer, page) {
  const { done, repeat, still_stale, still_waiting, machine } = words.sign_off;
  const reasons = answer.warnings.filter((name) => !["stale", "unreadable-date"].includes(name));
  const named = reasons.map((name) => text.warnings[name].words.toLowerCase());
  return [
    answer.changed ? format(done, page) : repeat,
    !answer.by.startsWith("human:") && format(machine, { actor: answer.by }),
    reasons.length < answer.warnings.length && still_stale,
    named.length && format(still_waiting, { reasons: named.join(", ") }),
  ]
    .filter(Boolean)
    .join(" ");
}

/** Does something to the page, and shows it anew or goes on with the walk. Gives any refusal. */
async function act(row, page, action, request) {
  row.inert = true;
  const answer = await ask(action, { url: page.url, ...request });
  if (!answer.ok && (action === "edit" || !answer.outdated)) {
    row.inert = false;
    say(answer.message, null, true);
    return answer.message;
  }
  const stays = action === "sign-off" && answer.warnings?.length;
  const goesOn = answer.ok && ENDS_THE_STEP.includes(action) && !stays && isWalking();
  if (answer.ok) {
    const said = action === "sign-off" ? signedOff(answer, page) : format(words[action].done, page);
    sayOnNextPage(said, goesOn && answer.changed && page);
    record(OUTCOMES[action] ?? "changed");
  } else sayOnNextPage(action === "sign-off" ? words.sign_off.changed : answer.message, null, true);
  if (goesOn) next();
  else {
    scrollTo(0, 0); // where the banner and the changes are
    location.reload();
  }
  return null;
}

function nextCheck() {
  const { next_check, no_change, in_days } = words.sign_off;
  return h(
    "select",
    { class: "okf-button", "aria-label": next_check },
    h("option", {}, no_change),
    NEXT_CHECKS.map((count) => h("option", { value: count }, format(in_days, { count }))),
  );
}

export async function mount(element) {
  const { url, title, digest, status, owners, edited } = element.dataset;
  const page = { url, title };
  const state = token() ? await ask("state", { url }) : { message: words.no_token };
  if (!state.ok) return say(state.message, null, true);

  const row = h("section", { class: "okf-bar__signing", "aria-label": words.label });
  const [days, stable] = [nextCheck(), h("input", { type: "checkbox" })];
  const request = () => ({ digest, days: Number(days.value) || null, stable: stable.checked });
  const signOff = button(words.sign_off.button, () => act(row, page, "sign-off", request()), {
    class: "okf-button okf-button--main",
  });
  const viaDialog = (action, dialog) =>
    button(words[action].button, () => dialog(page, (values) => act(row, page, action, values)));
  const dispute = viaDialog("dispute", askForDispute);
  dispute.onpointerdown = (event) => event.preventDefault(); // which would end the selection
  const more = button(
    words.more,
    () => more.setAttribute("aria-expanded", row.toggleAttribute("data-is-open")),
    { class: "okf-button okf-bar__more", "aria-expanded": "false" },
  );
  const others = h(
    "span",
    { class: "okf-bar__others" },
    days,
    viaDialog("edit", askForEdit),
    edited && viaDialog("restore", askToRestore),
    status !== "deprecated" && viaDialog("retire", askForSuccessor),
    viaDialog("owner", (_, done) => askForOwner(page, owners, done)),
    state.can_undo && button(words.undo.button, () => undo(page)),
    h("span", { class: "okf-bar__actor" }, format(words.as, { actor: state.by })),
  );
  const asStable = status === "draft" && h("label", {}, stable, " ", words.sign_off.stable);
  row.append(...[signOff, asStable, dispute, more, others].filter(Boolean));
  bar().insertBefore(row, bar().querySelector(".okf-bar__walk"));
  showFirstChange();
  const ends = isWalking() ? [withKey(signOff, "V"), withKey(dispute, "D")] : [];
  return () => {
    for (const end of ends) end();
    row.remove();
    bar().querySelector(".okf-bar__outcome")?.remove();
  };
}
