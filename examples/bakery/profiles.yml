bakery:
  target: local
  outputs:
    local: {type: duckdb, path: bakery.duckdb}
