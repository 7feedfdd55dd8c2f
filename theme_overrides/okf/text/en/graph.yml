# The graph explorer, and the neighbourhood map on each concept's page.
title: Graph
summary:
  one: "{count} concept. Select it to see how far to trust it."
  other: "{count} concepts and the links between them. Select one to see how far to trust it, and what relies on it."
empty: No concepts are published, so there is nothing to draw.
needs_script: The graph needs JavaScript.
failed: The graph could not be loaded.
by_type: Browse the concepts by type
loading: Loading the graph…

find: Find a concept
# The page takes its filters' words from search.yml. Those that are named here serve older templates.
filter:
  type: Type
  tier: Tier
  status: Status
  any_type: Any type
  any_tier: Any tier
  any_status: Any status
  option: "{name} ({count})"
  reset: Clear filters

map:
  label: Map of concepts
  help: >-
    Drag or use the arrow keys to move. Scroll, pinch or press + and − to zoom, and 0 to see
    everything. Enter selects what is in the middle, and Escape clears the selection.
  zoom_in: Zoom in
  zoom_out: Zoom out
  fit: Show everything
  overview: Select a cluster, or zoom in, to see its concepts.
  cluster:
    one: "{count} concept"
    other: "{count} concepts"

legend:
  label: Legend
  other_types:
    one: "{count} other type"
    other: "{count} other types"
  attention: Stale, or needs review
  link: Links to
  reliance: Relies on

list:
  label: Concepts
  all:
    one: "{count} concept"
    other: "{count} concepts, most linked first"
  matching:
    one: "{count} concept matches"
    other: "{count} concepts match"
  none: No concept matches.
  unknown: No published concept is at “{name}”. It may have been moved, or be hidden.
  range: "{first}–{last} of {count}"
  previous: Previous
  next: Next

panel:
  back: Back to the list
  open: Open the page
  selected: "Selected: {title}"
  stale_since: "Stale since {date}."
  fresh_until: "Goes stale on {date}."
  successor: Replaced by
  weak:
    one: Relies on {count} concept that has a warning.
    other: Relies on {count} concepts that have warnings.
  weak_hidden: Through a page that is not published, it relies on something that has a warning.
  hidden: It relies on a page that is not published.
  show: What to show
  relation:
    links: Links
    foundations: Relies on
    dependants: Relied on by
    lineage: Lineage
  outgoing: Links to
  incoming: Linked from
  direct: Directly
  indirect: Through others
  nothing:
    links: No concept links here, and this one links to none.
    foundations: This relies on no other concept.
    dependants: No concept relies on this.
    lineage: This relies on no other concept, and none relies on it.

lineage:
  label: Lineage
  about: Each concept points to those that it relies on. A warning comes along a thick arrow.
  nothing: This relies on no other concept, and none relies on it.
  more:
    foundations: "The list has {count} more that it relies on."
    dependants: "The list has {count} more that rely on it."

neighbourhood:
  incoming: Linked from
  outgoing: Links to
  centre: This page
  none: No other page
  more: "and {count} more"
  open: Explore in the graph
  lineage: See its lineage
