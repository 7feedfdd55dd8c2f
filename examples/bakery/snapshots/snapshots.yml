snapshots:
  - name: price_history
    description: Every price that a product has had.
    relation: ref('products')
    config: {unique_key: product, strategy: check, check_cols: [price]}
