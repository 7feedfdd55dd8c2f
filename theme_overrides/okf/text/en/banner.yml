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
more_confirmations: {one: "And by {count} other.", other: "And by {count} others."}
unconfirmed: No one has confirmed it yet.
unconfirmed_version: No one has confirmed this version.
lapsed: A check by {actor}, dated {date}, does not count for this version.
due: Due for a check on {date}.
status: "Status: {status}."
as_of: As of {date}.
deprecated: This page is no longer current.
successor: Use {link} instead.
replacement: "It names {link} as its replacement. "
draft: This page is unfinished, and may change.
stale: It was due for a check on {date}. It may still be right, but check before you rely on it.
unreadable_date:
  stale_after: The date for its next check reads “{text}”, so it can't be called fresh.
  generated: The date it was written reads “{text}”, so no confirmation can count.
  verified: The date of the check by {actor} reads “{text}”, so that check does not count.
outdated:
  changed_title: Changed since its review
  other_title: Review does not count
  changed: It was reviewed by {actor} on {date}, and rewritten on {written}.
  edited: It was reviewed by {actor} on {date}, and has been edited since.
  future: The review by {actor} is dated {date}, which is in the future.
  undated: Nobody can tell whether the review by {actor} came before or after the last change.
  unknown_digest: The review by {actor} on {date} carries a digest that this site can't check.
foundations:
  title: Relies on something stale or deprecated
  hidden: a page that is not published
  more: and {count} more
fault:
  metadata_title: Unreadable metadata
  metadata: Its author, status and reviews are unknown. The text is shown as it was written.
  file_title: This file can't be shown
  where: "{file}, line {line}: {message}"
