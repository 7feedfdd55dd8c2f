seeds:
  - name: products
    description: What the shop sells, at today's prices.
    columns:
      - {name: product, description: The name on the till's button., data_tests: [unique, not_null]}
      - {name: price, description: "In pounds, for one."}
