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
  failed: Search is not available, because its index could not be loaded. Check your connection, and press Enter to try again.
  found:
    one: "{count} result"
    other: "{count} results"
  none: No page matches. Try other words.
  corrected: Showing results for “{query}”.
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
  warning: { name: Warning, any: Any warning }
  not_stale: Not stale
keys:
  - { key: "↑ ↓", does: Move }
  - { key: Enter, does: Open }
  - { key: Esc, does: Close }
# A query's other words are searched for. These count if it has no others, if they are typed in
# capitals, or if one stands alone in a short query. They are written in small letters, with no accents.
# `how-long` stands for "long" after "how".
stop_words: >-
  a about after all am an and any are as at be because been before between but by can cannot cant
  could did didnt do does doesnt dont for from get give had has have how i if im in inside into is
  isnt it its many me mean means much must my need of on or our out over own see several should so
  some than that the their them then there these they this those to us use versus vs want was we
  were what whats when where which who whom whose why will with would you your
  take takes how-big how-far how-large how-long how-often
  s t d m ll re ve aren didn doesn don isn
  如何 怎么 怎样 什么 为什么 哪些 哪个 是否 可以 请问 吗 呢
# With one of these, a query asks for a figure, and its passage favours the lines that have one.
figure_words: >-
  big cost days default far large largest length limit long many max maximum minimum much often
  price size when
