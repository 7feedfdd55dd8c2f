// Talks to `okf serve --review`, and shows what came of the last action on whatever page follows.
import { bar, button } from "../queue/bar.js";
import { record } from "../queue/walk.js";
import { format, h, siteUrl, text } from "../site.js";

const [TOKEN, OUTCOME] = ["okf-token", "okf-outcome"];
const words = text.signing;

/** Resolves to the server's answer, with `ok` and, if that is false, a `message`. */
export async function ask(action, request) {
  try {
    const response = await fetch(siteUrl(`_okf/api/${action}`), {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-OKF-Token": token() },
      body: JSON.stringify(request),
    });
    return await response.json();
  } catch {
    return { ok: false, message: words.unreachable };
  }
}

export const token = () => localStorage.getItem(TOKEN) ?? "";

/** `page`, with a `url` and a `title`, is one whose last change can be undone from there. */
export function sayOnNextPage(message, page, isRefusal = false) {
  sessionStorage.setItem(OUTCOME, JSON.stringify({ message, page, isRefusal }));
}

export function say(message, page, isRefusal = false) {
  const undoing = page && button(words.undo.button, () => undo(page));
  const kind = isRefusal ? "okf-bar__outcome okf-bar__outcome--refusal" : "okf-bar__outcome";
  bar().querySelector(".okf-bar__outcome")?.remove();
  bar().prepend(h("div", { class: kind, role: isRefusal ? "alert" : "status" }, message, undoing));
}

export async function undo({ url, title }) {
  const answer = await ask("undo", { url });
  if (!answer.ok) return say(answer.message, null, true);
  record(undefined, siteUrl(url));
  sayOnNextPage(format(words.undo.done, { title }));
  return location.pathname === new URL(siteUrl(url)).pathname
    ? location.reload()
    : location.assign(siteUrl(url));
}

function keepToken() {
  const url = new URL(location);
  if (!url.searchParams.has("token")) return;
  localStorage.setItem(TOKEN, url.searchParams.get("token"));
  url.searchParams.delete("token");
  history.replaceState(history.state, "", url);
}

function showOutcome() {
  const outcome = JSON.parse(sessionStorage.getItem(OUTCOME));
  sessionStorage.removeItem(OUTCOME);
  if (outcome) say(outcome.message, outcome.page, outcome.isRefusal);
}

keepToken();
showOutcome();
