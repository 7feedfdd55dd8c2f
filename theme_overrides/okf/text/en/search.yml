# The search button and its dialog.
name: Search
placeholder: Search titles, text and column names
close: Close
results: Results
more: Show more
successor: "Replaced by"
listing: Listing
status:
  idle:
    one: Search {count} page. Put "quotes" around an exact phrase.
    other: Search {count} pages. Put "quotes" around an exact phrase.
  loading: Loading…
  building: The search index is being built. Results will appear when it is ready.
  failed: Search is not available, because its index could not be loaded.
  found:
    one: "{count} result"
    other: "{count} results"
  none: No page matches. Try fewer or shorter words.
  filtered_out:
    one: No page matches these filters. Without them, {count} does.
    other: No page matches these filters. Without them, {count} do.
filters:
  name: Filters
  clear: Clear filters
  option: "{label} ({count})"
  type: { name: Type, any: Any type }
  tag: { name: Tag, any: Any tag }
  tier: { name: Tier, any: Any tier }
  status: { name: Status, any: Any status }
  freshness: { name: Freshness, any: Any freshness }
  not_stale: Not stale
keys:
  - { key: "↑ ↓", does: Move }
  - { key: Enter, does: Open }
  - { key: Esc, does: Close }
