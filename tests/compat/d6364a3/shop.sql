CREATE TABLE customers ( -- People who have bought something.
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL -- As they gave it.
);
CREATE TABLE orders ( -- One row for each sale.
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers (id),
  day TEXT NOT NULL,
  total REAL NOT NULL -- In euros.
);
INSERT INTO customers VALUES (1, 'Zoë');
INSERT INTO orders VALUES (1, 1, '2026-07-31', 4), (2, 1, '2026-08-01', 10), (3, 1, '2026-08-02', 5.25);
