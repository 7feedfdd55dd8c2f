# A page for one file of a bundle.
log: History
sign_off: "**Verification**: {page} was signed off by {actor}."
trail: Breadcrumb
resource: Describes
date:
  day: "{day} {month} {year}"
  months: [Jan, Feb, Mar, Apr, May, Jun, Jul, Aug, Sep, Oct, Nov, Dec]
body:
  note: Note
  tip: Tip
  important: Important
  warning: Warning
  caution: Caution
  permalink: Link to this section
  task: Task
  diagram: Diagram
  diagram_source: Diagram as text
  needs_extra: This diagram is shown as text. To draw it, install mkdocs-okf with its extra “diagrams”.
  not_drawn: This diagram can't be drawn, so it is shown as text.
  source: Sources of this text
gap:
  unwritten: "Not written yet: {target}"
  unpublished: Not published on this site
  not_a_link: "This address can't be opened from here: {target}"
  no_section: "The page has no section named {target}"
  no_section_mark: No such section
rejections:
  title: Not to be confused with
  instead: "Instead:"
contract:
  title: Contract
  runtime: Runtime
  parameters: Parameters
  required: required
  optional: optional
  computation: Computation
  executor: Executor
  receipt: Receipt
  attester: Attester
  none: Not given
  run: Run it from the bundle's folder, with your own values for any words in capitals.
  run_optional: An optional parameter takes one more --param.
  incomplete: No result can be attested until there is a runtime, an attester and a computation.
sources:
  title: Sources
  notes: Notes
  author: By {actor}
  modified: Changed {date}
  uses: {one: "Used {count} time", other: "Used {count} times"}
  from: from {date}
  to: to {date}
  back: Back to citation {number}
  cited: Cited {count} times
lineage:
  title: Column lineage
  about: This is worked out from the SQL. It is not part of the text that a review covers.
  partial: Not all of this query's lineage can be worked out.
  column: Column
  origins: Comes from
  users: Used by
  figures: Reaches
  rows: Filters and joins
  filter: (filter or join)
  no_page: A table that has no page here
  unknown: Can't be worked out
  constant: No other column
  more: and {count} more
  unknown_users: "These read it too, in ways that can't be worked out: {links}"
connections:
  heading: Connections
  # Any other key of the frontmatter is shown as it is written.
  keys: {dependson: Depends on, related: Related, seealso: See also, xokfdbt: In dbt}
  mutual: Both ways
  incoming:
    sources: Cites this
    citation: Cites this
    embed: Embeds this
    depends_on: Depends on this
    superseded_by: Replaced by this
    supersedes: Replaces this
    executor: Run by this
    attester: Attested by this
  outgoing:
    sources: Source
    citation: Source
    embed: Embedded
    depends_on: Depends on
    superseded_by: Successor
    supersedes: Replaced
    executor: Executor
    attester: Attester
backlinks:
  heading: Linked from
  title: Pages that link to {title}
  all: All {count} pages that link here
neighbourhood: Neighbourhood
extra: Other metadata
actions:
  edit: Edit this page
  report: Report a problem
  markdown: View as Markdown
  sign_off: Sign off
sign_off_command: To sign off this version, run this at the top of a clone of the repository, then commit and push.
sign_off_issue:
  title: 'Sign off "{title}"'
  body: I have read this version of the page, and it is right. Create this issue to sign it off. You may set the next check to a date, or to days such as 90d; leave the other lines as they are.
report:
  title: 'Problem with "{title}"'
  body: "File: {file}\nPage: {url}\n\nWhat is wrong:\n"
source: The source of this file, shown as text.
stub:
  title: This page is not published
  retired: This page has been retired
  private: Its author has asked that it not be published.
  deprecated: It is deprecated, and this site leaves deprecated pages out.
  draft: It is still a draft, and this site leaves drafts out.
  low_trust: It has not been confirmed to the level that this site requires.
  unreadable: Its file can't be read, so nobody can tell whether it should be shown.
  home: Go to the home page
menu: Menu
