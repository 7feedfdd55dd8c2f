// Stands in for the settings that a build writes, with a fixed clock and the text that tests read.
export default {
  language: "en",
  now: "2026-06-15T12:00:00Z",
  text: {
    trust: {
      tier: { unverified: "Unverified", "human-reviewed": "Human-reviewed" },
      status: { stable: "Stable", draft: "Draft", deprecated: "Deprecated" },
    },
    warnings: {
      stale: { words: "Stale", travelsAs: "relies-on-stale" },
      deprecated: { travelsAs: "relies-on-deprecated" },
      failing: { travelsAs: "relies-on-failing" },
      outdated: { words: "Review outdated" },
    },
    page: {
      date: {
        day: "{day} {month} {year}",
        months: "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" "),
      },
    },
    graph: { filter: { option: "{name} ({count})" } },
    search: { filters: { option: "{label} ({count})", not_stale: "Not stale" } },
  },
};
