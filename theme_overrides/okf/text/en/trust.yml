# Marks, and the words for tiers and statuses wherever they appear.
tier:
  unverified: Unverified
  machine-confirmed: Machine-confirmed
  human-reviewed: Human-reviewed
status:
  stable: Stable
  draft: Draft
  deprecated: Deprecated
stale: Stale
review_outdated: Review outdated
source_changed: A source changed
source_disagrees: The source disagrees
tests_failed: A test failed
weak: Relies on something stale or deprecated
unreadable_date: Unreadable date
unpublished: Not published
