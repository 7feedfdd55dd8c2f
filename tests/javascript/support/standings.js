// Standings as the build writes them, and instants around the tests' clock.
import settings from "./settings.js";

export const NOW = settings.now;
export const PAST = "2026-06-15T11:59:59Z";
export const FUTURE = "2026-06-15T12:00:01Z";

export const STABLE = {
  status: "stable",
  tier: "unverified",
  warnings: {},
  freshness: "none",
  stale_after: null,
};
export const DRAFT = { ...STABLE, status: "draft" };
export const DEPRECATED = { ...STABLE, status: "deprecated", warnings: { deprecated: true } };
export const REVIEWED = { ...STABLE, tier: "human-reviewed" };
export const OUTDATED = { ...STABLE, warnings: { outdated: true } };
/** Fresh when the site was built, so only the reader's clock can tell. */
export const STALE = {
  ...STABLE,
  freshness: "fresh",
  stale_after: PAST,
  warnings: { stale: PAST },
};
