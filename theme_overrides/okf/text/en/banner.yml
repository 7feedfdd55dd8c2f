# The trust banner.
label: How far to trust this page
actor:
  team: the {name} team
  process: the {name} process
written:
  by_at: Written by {actor} on {date}.
  by: Written by {actor}.
  at: Written on {date}.
confirmed: Confirmed by {actor} on {date}.
proof:
  own_key: Confirmed by {actor} on {date}, and signed with their SSH key.
  security_key: Confirmed by {actor} on {date}, and signed with their security key.
  shared_key: Confirmed by {actor} on {date}, and signed with a key that may sign for others.
  approved: Confirmed by {actor} on {date}, by approving {place}.
  given: Confirmed by {actor} on {date}, in {place}.
  earlier: Confirmed by {actor} on {date}, before reviews had to be signed.
place:
  pull: "pull request #{number}"
  issues: "issue #{number}"
claimed: The file claims a review by {actor}, but that is not proven, so it does not count.
more_confirmations: {one: "And by {count} other.", other: "And by {count} others."}
unconfirmed: No one has confirmed it yet.
unconfirmed_version: No one has confirmed this version.
none_counts: No confirmation counts for this version.
undated: A confirmation by {actor} is recorded, but it has no date, so it does not count.
anonymous: A confirmation is recorded, but it does not say who made it, so it does not count.
unknown_actor_title: Not known to be human-reviewed
unknown_actor: The file does not say whether that is a person or a program.
lapsed: A check by {actor}, dated {date}, does not count for this version.
owned: Owned by {owners}.
due: Due for a check on {date}.
status: "Status: {status}."
as_of: As of {date}.
disputed:
  dated: On {date}, {actor} said that this page is wrong.
  undated: This page is said to be wrong, by {actor}.
  someone: someone
  about: That is about the words “{quote}”.
edit_held: This is the last version that a person reviewed. A newer one is waiting.
deprecated: This page is no longer current.
successor: Use {link} instead.
replacement: "It names {link} as its replacement. "
draft: This page is unfinished, and may change.
stale: It was due for a check on {date}. It may still be right, but check before you rely on it.
unreadable_date:
  stale_after: The date for its next check reads “{text}”, so it can't be called fresh.
  generated: The date it was written reads “{text}”, so no confirmation can count.
  misplaced: The date it was written seems to be “{text}”, but is out of place, so no confirmation can count by its date.
  verified: The date of the check by {actor} reads “{text}”, so that check does not count.
outdated:
  changed_title: Changed since its review
  other_title: Review does not count
  changed: It was reviewed by {actor} on {date}, and rewritten on {written}.
  edited: It was reviewed by {actor} on {date}, and has been edited since.
  same_day: It was reviewed by {actor} on {date}, and written on the same day. The review has no time of day, so nobody can tell which came first.
  future: The review by {actor} is dated {date}, which is in the future.
  undated: Nobody can tell whether the review by {actor} came before or after the last change.
  unknown_digest: The review by {actor} on {date} carries a digest that this site can't check.
  postponed: It was reviewed by {actor} on {date}, and its next check has been put off since.
  no_history: The review by {actor} on {date} has no digest, and this site was built without the history that would show whether the page has changed since.
  not_rendered: The review by {actor} on {date} has not been checked against this page.
cover:
  file: The review covers the text in the page's own file, and not all that it takes from elsewhere.
  date: Only its date ties the review to this text, so a later edit may have gone unnoticed.
source_changed:
  title: A source changed after the review
  about: "The page is as it was reviewed, but it may no longer agree with:"
  check_title: A source changed after the last check
  edit_title: A source changed after the last edit
  unreviewed: "The page may no longer agree with:"
disagrees:
  about: A person and the source changed the same thing, and the page still has the person's version.
  has: "For {part}, the source now has: {source}"
  lacks: For {part}, the source now has nothing.
failed_tests: "These did not pass when they last ran: {names}."
lost_columns: "It uses columns that their tables no longer have: {names}."
failing_since: It has been failing since {date}.
foundations:
  hidden: a page that is not published
  unknown: one of several sources
  gone: "{name} (deleted)"
  via: "{name}, through {way}"
  more: and {count} more
fault:
  metadata_title: Unreadable metadata
  metadata: Its author, status and reviews are unknown. The text is shown as it was written.
  file_title: This file can't be shown
  where: "{file}, line {line}: {message}"
