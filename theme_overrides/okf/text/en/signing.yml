# `okf serve --review`.
label: Review this page
as: as {actor}
no_token: To sign off, open the address that the terminal printed. It holds a token.
unreachable: The server doesn't answer. Start `okf serve --review` again, and open the address that it prints.
cancel: Cancel
sign_off:
  button: Sign off
  next_check: Next check
  no_change: "Next check: unchanged"
  in_days: Next check in {count} days
  done: Signed off “{title}”.
  repeat: You had already signed off this version today.
  still_stale: It is still stale; choose a next check, and sign it off again.
  machine: That makes it machine-confirmed, since {actor} is not a person.
  changed: Not signed. The page changed after you opened it, and this is the new version.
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
  about: A name, or team:NAME for a team. Leave it empty to take the folder's owner.
  save: Save
  done: Set the owner of “{title}”.
undo:
  button: Undo
  done: Undid the last change to “{title}”.
