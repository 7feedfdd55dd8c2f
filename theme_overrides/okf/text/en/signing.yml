# `okf serve --review`.
label: Review this page
as: as {actor}
no_token: To sign off, open the address that the terminal printed. It holds a token.
unreachable: The server doesn't answer. Start `okf serve --review` again, and open the address that it prints.
cancel: Cancel
more: More
sign_off:
  button: Sign off
  next_check: Next check
  no_change: "Next check: unchanged"
  in_days: Next check in {count} days
  done: Signed off “{title}”.
  repeat: You had already signed off this version today.
  still_stale: It is still stale; choose a next check, and sign it off again.
  still_waiting: "It stays in the queue, which no sign-off can mend: {reasons}."
  stable: Make it stable
  machine: That makes it machine-confirmed, since {actor} is not a person.
  changed: Not signed. The page changed after you opened it, and this is the new version.
dispute:
  button: Dispute
  title: What is wrong with “{title}”?
  reason: Reason
  quote: The words that are wrong, if any
  about: Readers see this in the banner until the page is signed off. Words that you select on the page first are filled in.
  done: Disputed “{title}”.
edit:
  button: Edit
  title: Edit “{title}”
  name: Markdown
  about: For a small fix. You then see the change, and can sign it off.
  save: Save
  done: Saved “{title}”. Read the change, and sign it off.
restore:
  button: Restore
  title: Restore “{title}”
  about: This puts back the version that was signed off. These lines of the file change, whether or not they are committed.
  other_files: "These have changed too, and are left as they are: {files}."
  done: Restored “{title}”.
commit:
  button: {one: Commit this file, other: "Commit these {count} files"}
  done: {one: Committed it., other: "Committed {count} files."}
retire:
  button: Retire
  title: Retire “{title}”
  about: The page stays, marked as no longer current.
  search: Search for the page that replaces it
  successor: Successor
  none: No successor
  reason: Reason, for the history
  done: Retired “{title}”.
owner:
  button: Set owner
  title: Who owns “{title}”?
  name: Owner
  about: A name, or team:NAME for a team, with commas between several. Leave it empty to take the folder's owner.
  save: Save
  done: Set the owner of “{title}”.
undo:
  button: Undo
  done: Undid the last change to “{title}”.
