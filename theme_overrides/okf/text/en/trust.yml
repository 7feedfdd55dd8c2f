# Marks, and the words for tiers and statuses wherever they appear.
# The words of each warning are in mkdocs_okf/trust/warnings.py; translate them in this file.
tier:
  unverified: Unverified
  machine-confirmed: Machine-confirmed
  human-reviewed: Human-reviewed
status:
  stable: Stable
  draft: Draft
  deprecated: Deprecated
unpublished: Not published
