# What the code at d6364a3 offered. A later release may add to any list.

# An option is `--flag`, `--name VALUE` or `--name one|other`, and `...` means that it repeats.
# An argument that ends in `?` may be left out.
commands:
  okf:
    options: [--version]
  okf serve:
    arguments: [BUNDLE]
    options: [-a VALUE, --dev-addr VALUE, -v, --verbose]
  okf build:
    arguments: [BUNDLE]
    options: [--out VALUE, --strict, -v, --verbose]
  okf init:
    arguments: ['BUNDLE?']
    options: [--ci github|gitlab, --install-from VALUE]
  okf check:
    arguments: [BUNDLE]
    options: [--format text|json|github, --fail-on error|warning, --rule VALUE...,
      --now VALUE, --since VALUE, --config VALUE, -v, --verbose]
  okf review:
    arguments: [BUNDLE, 'CONCEPT?']
    options: [--config VALUE, -v, --verbose]
  okf verify:
    arguments: [BUNDLE, CONCEPTS...]
    options: [--by VALUE, --stale-after VALUE, --dry-run]
  okf deprecate:
    arguments: [BUNDLE, CONCEPT]
    options: [--successor VALUE, --reason VALUE, --dry-run]
  okf index:
    arguments: [BUNDLE]
    options: [--check, --config VALUE, --dry-run]
  okf produce sql:
    arguments: [URL]
    options: [--schema VALUE, --out VALUE, --into VALUE, --dry-run, --table VALUE...,
      --model VALUE, --model-url VALUE, --max-calls VALUE, --sample-rows VALUE]
    required: [--out]
  okf produce bigquery:
    arguments: [DATASET]
    options: [--billing-project VALUE, --endpoint VALUE, --out VALUE, --into VALUE,
      --dry-run, --table VALUE..., --model VALUE, --model-url VALUE,
      --max-calls VALUE, --sample-rows VALUE]
    required: [--out]
  okf produce web:
    arguments: ['URLS...?']
    options: [--out VALUE, --into VALUE, --dry-run, --seed-file VALUE, --allow-host VALUE...,
      --prefix VALUE..., --deny VALUE..., --depth VALUE, --max-pages VALUE,
      --max-bytes VALUE, --timeout VALUE]
    required: [--out]
  okf run:
    arguments: [BUNDLE, CONCEPT]
    options: [--param VALUE..., --db VALUE, --project VALUE, --endpoint VALUE,
      --timeout VALUE, --max-bytes VALUE,
      --min-trust unverified|machine-confirmed|human-reviewed, --allow-deprecated,
      --allow-stale]
  okf attest:
    arguments: [BUNDLE, CONCEPT]
    options: [--receipt VALUE, --value VALUE, --db VALUE, --project VALUE, --endpoint VALUE,
      --timeout VALUE]
    required: [--receipt]
  okf learn start:
    arguments: [FOLDER]
    options: [--tasks VALUE, --skill VALUE, --scorer VALUE, --trust-scorer,
      --scorer-timeout VALUE, --rounds VALUE, --direction maximize|minimize,
      --min-improvement VALUE, --from VALUE, --publish-runs]
    required: [--tasks]
  okf learn trust:
    arguments: [FOLDER]
  okf learn run:
    arguments: [FOLDER]
    options: [--model VALUE, --model-url VALUE, --max-calls VALUE]
  okf learn next:
    arguments: [FOLDER]
  okf learn record:
    arguments: [FOLDER, REQUEST, 'FILE?']
    options: [--by VALUE, --score VALUE, --feedback VALUE]
  okf learn guide: {}
  okf learn retry:
    arguments: [FOLDER]
  okf learn feedback:
    arguments: [FOLDER]
    options: [--text VALUE, --require, --by VALUE]
    required: [--text]
  okf learn status:
    arguments: [FOLDER, 'REQUEST?']
  okf learn export:
    arguments: [FOLDER, OUT]
    options: [--replace, --restore]

# Each with values that it took.
plugin_options:
  bundles: [[{path: signed}], [{path: signed, mount: kb}, {path: produced, mount: ""}]]
  exclude: ["policies/\n*.tmp"]
  deprecated: [flag, hide]
  drafts: [flag, hide]
  min_trust: [unverified, machine-confirmed, human-reviewed]
  search: [true, false]
  rules: [{stale: error}, {stale: warning}, {stale: note}, {stale: ignore}]
  now: [2027-01-01, "2027-01-01T09:30:00Z"]

# The names that `rules` and `--rule` took.
findings: [bad-frontmatter, over-limit, unreadable-file, broken-link, future-verification,
  incomplete-contract, incomplete-entry, invalid-field, invalid-parameter,
  invalid-sql, invalid-successor, missing-computation, review-outdated,
  skipped-file, stale, undeclared-parameter, unreadable-date, unreviewed-change,
  unused-parameter, comma-in-tags, loose-date, loose-link, missing-type,
  unknown-citation, unknown-version, weak-foundation]

# Of signed/, as the whole site.
urls:
  - /_okf/graph/
  - /_okf/review/
  - /_okf/tags/finance/
  - /_okf/tags/
  - /_okf/types/attested-computation/
  - /_okf/types/
  - /_okf/types/metric/
  - /_okf/types/policy/
  - /computations/
  - /computations/revenue-since/
  - /computations/revenue-since.md
  - /computations/revenue-since.sql/
  - /
  - /llms.txt
  - /log/
  - /metrics/
  - /metrics/margin/
  - /metrics/margin.md
  - /metrics/revenue/
  - /metrics/revenue.md
  - /metrics/takings/
  - /metrics/takings.md
  - /okf.json
  - /policies/hours/
  - /policies/hours.md
  - /policies/
  - /policies/refunds/
  - /policies/refunds.md

functions:
  load_bundle: {positional: [path], required: 1}
  judge: {positional: [bundle, now], required: 1}
  check: {positional: [bundle, now], required: 1, keywords: [rules]}
classes:
  Bundle: [root, concepts]
  Document: [id, path, title, type, description, tags, status, body]
  Verdict: [tier, freshness, review_outdated]
  Finding: [name, level, file, line, message]
enumerations:
  Tier: [unverified, machine-confirmed, human-reviewed]
  Freshness: [fresh, stale, unreadable, none]
  Level: [error, warning, note]
exceptions: [BundleError]
