# The review queue.
title: Review queue
intro: What needs a person's attention, most pressing first. Within a list, the concepts that others rely on most come first. Deprecated concepts are left out.
summary: Concepts by tier and freshness
tier: Tier
freshness:
  fresh: Fresh
  stale: Stale
  unreadable: Unreadable date
  none: No date
filters:
  label: Filter the queue
  reviewer: Last reviewer
  type: Type
  folder: Folder
  any: Any
needs:
  outdated: {title: Review outdated, about: "A person reviewed these, but that review no longer counts."}
  stale: {title: Stale, about: "The date for their next check has passed, or can't be read."}
  due: {title: Stale within 30 days, about: Their next check is due soon.}
  source_changed: {title: A source changed after the review, about: "The review stands, but what it rested on has moved."}
  relies_on_deprecated: {title: Relies on a deprecated concept, about: Point these at the successor.}
  never_reviewed: {title: Never reviewed, about: No person has signed these off.}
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
