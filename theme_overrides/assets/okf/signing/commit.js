// Offers to commit the files that this review has changed, and no others.
import { button } from "../queue/bar.js";
import { format, h, text } from "../site.js";
import { ask } from "./session.js";

const words = text.signing.commit;

export async function offerCommit(place) {
  const { files } = await ask("changed-files", {});
  if (!files?.length) return;
  const status = h("p", { role: "status" });
  const commit = button(format(words.button, { count: files.length }), async () => {
    commit.disabled = true;
    const answer = await ask("commit", {});
    status.textContent = answer.ok ? format(words.done, { count: files.length }) : answer.message;
    commit.disabled = answer.ok;
  });
  const list = h(
    "ul",
    {},
    files.map((file) => h("li", {}, h("code", {}, file))),
  );
  place.append(list, commit, status);
  place.hidden = false;
}
