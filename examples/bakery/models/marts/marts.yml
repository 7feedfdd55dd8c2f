groups:
  - {name: finance, owner: {name: Finance}}

models:
  - name: daily_takings
    description: |
      What the shop took each day.

      Version 1 counted **refunded** sales too, so it runs a little high.
    latest_version: 2
    config: {group: finance, tags: [money]}
    columns:
      - {name: sold_on, data_tests: [unique]}
      - {name: takings, description: In pounds.}
    versions:
      - {v: 1, deprecation_date: 2026-10-01}
      - {v: 2}
  - name: regulars
    description: How often each card holder has bought something.
    config:
      meta: {owner: "team:shop-floor"}
  - name: days
    description: One row for each day of the year.
    time_spine: {standard_granularity_column: day}
    columns:
      - {name: day, granularity: day}

semantic_models:
  - name: takings
    model: ref('daily_takings')
    defaults: {agg_time_dimension: sold_on}
    entities:
      - {name: trading_day, type: primary, expr: sold_on}
    dimensions:
      - {name: sold_on, type: time, type_params: {time_granularity: day}}
    measures:
      - {name: takings, agg: sum}

metrics:
  - name: revenue
    label: Revenue
    description: The takings, less refunds.
    type: simple
    type_params: {measure: takings}

exposures:
  - name: monday_report
    label: The Monday report
    description: What the owners read each week.
    type: dashboard
    maturity: high
    url: https://reports.example.org/monday
    owner: {name: Finance}
    depends_on: ["ref('daily_takings', v=1)", "ref('regulars')"]
