# Listings, the home page and the navigation.
home: Home
explore: Explore
all: All in this folder…
draft: "{title} (draft)"
also: Also in this folder
folders: Folders
pages: Pages
untyped: Page
nothing: Nothing is published here.
count: {one: "{count} page", other: "{count} pages"}
pager:
  label: Pages of this list
  page: Page {number}
tags:
  title: Tags
  empty: No concept has a tag.
types:
  title: Types
  empty: No concept is published.
owners:
  title: Owners
  empty: No concept has an owner.
  concepts: All concepts
summary:
  label: What this bundle holds
  concepts: {one: "{count} concept", other: "{count} concepts"}
  types: {one: "of {count} type", other: "of {count} types"}
  stale: "{count} of them stale"
  progress: {one: "People have reviewed {reviewed} of {count} current page.", other: "People have reviewed {reviewed} of {count} current pages."}
  failing:
    title: {one: "{count} page is failing.", other: "{count} pages are failing."}
    below: {one: "{count} more relies on something failing.", other: "{count} more rely on something failing."}
    since: since {date}
  more_types: "{count} more…"
  license: "Licence: {license}"
  graph: Explore the graph
  review: See what needs review
  tags: Browse by tag
