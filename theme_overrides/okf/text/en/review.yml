# The review queue.
title: Review queue
intro: What needs a person's attention. Deprecated concepts are left out.
summary: Concepts by tier and freshness
tier: Tier
freshness:
  fresh: Fresh
  stale: Stale
  unreadable: Unreadable date
  none: No date
filters:
  label: Filter the queue
  owner: Owner
  reason: Reason
  reviewer: Last reviewer
  type: Type
  folder: Folder
  any: Any
needs:
  due: {title: Stale within 30 days}
  never_reviewed: {title: Never reviewed}
waiting:
  title: Waiting for a review
  about: Disputed pages come first, and then those with a warning, by how much relies on them and how much has changed.
reasons:
  disputed_for: "Disputed: {reason}"
  edit_held: An edit is held until it is reviewed.
  source_disagrees: The source disagrees with what a person wrote.
  outdated: Changed since its review.
  stale: The date for its next check can't be read.
  stale_on: Its check was due on {date}.
  due_on: Its check is due on {date}.
  failing: A test failed, or a column that it uses is gone.
  source_changed: A source has changed.
  named_source: "Changed after the review: {names}."
  named_source_unreviewed: "It may no longer agree with: {names}."
  relies_on_changed: Something further up has changed since its review.
  relies_on_deprecated: It relies on a deprecated concept.
  replace: Replace {old} with {new}.
  no_successor: It relies on {old}, which is deprecated.
  never_reviewed: Never reviewed.
words: {one: "{count} word to read", other: "{count} words to read"}
plan:
  all: {one: "All of it takes about a minute.", other: "All of it takes about {count} minutes."}
  some: {one: "That is one page, of about {minutes} minutes.", other: "That is the {count} pages that matter most, in about {minutes} minutes."}
  label: The time that you have
  minutes: I have {count} minutes
  no_limit: No time limit
walk:
  start: Start
  label: Your way through the queue
  progress: "{number} of {count}"
  next: Next
  finish: Finish
  skip: Skip
  stop: Stop
  outcomes:
    signed: "Signed off: {titles}."
    disputed: "Disputed: {titles}."
    changed: "Changed, and not signed off: {titles}."
    skipped: "Skipped: {titles}."
    read: {one: "You went through {count} page.", other: "You went through {count} pages."}
deleted:
  title: Signed pages that were deleted
  about: A person had signed these off, and they were deleted without being retired.
nothing: Nothing here.
dependants: {one: "{count} concept relies on it", other: "{count} concepts rely on it"}
backlinks: {one: "{count} page links to it", other: "{count} pages link to it"}
reviewed: Last reviewed by {reviewer}
due: Due {date}
more: Show more ({count} left)
rest: And {count} more.
wanted:
  title: Most wanted pages
  about: Linked to, but not yet written.
  count: {one: "Wanted by {count} page:", other: "Wanted by {count} pages, such as"}
orphans:
  title: Orphans
  about: No page links to these, apart from indexes and logs.
errors:
  title: File errors
  about: These fail a strict build.
