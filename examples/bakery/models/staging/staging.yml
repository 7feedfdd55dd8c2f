sources:
  - name: till
    description: The till's own database, copied each night.
    loader: the nightly copy
    tables:
      - name: sales
        description: One row for each line on a receipt.
        config:
          loaded_at_field: sold_at
          freshness: {error_after: {count: 36500, period: day}}
        columns:
          - {name: id, data_tests: [unique, not_null]}
      - name: customers
        description: People with a loyalty card.

models:
  - name: stg_sales
    description: Sales, with plain names and a date.
    columns:
      - {name: sale_id, data_tests: [unique, not_null]}
      - name: customer_id
        description: Empty if the buyer had no loyalty card.
        data_tests:
          - relationships: {arguments: {to: ref('stg_customers'), field: customer_id}}
      - name: state
        description: '{{ doc("sale_state") }}'
        data_tests:
          - accepted_values: {arguments: {values: [paid, refunded]}}
  - name: stg_customers
    description: Loyalty card holders.
    columns:
      - {name: customer_id, data_tests: [unique, not_null]}
      - name: postcode
        description: Its first half only.
        config: {tags: [pii], meta: {kept_for: 2 years}}
        data_tests:
          - not_null: {config: {severity: warn}}
