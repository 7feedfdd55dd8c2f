# The analytics of a fictional bakery. `refresh.py` runs dbt on it.
name: bakery
version: "1.0"
profile: bakery

on-run-start:
  - create schema if not exists till
  - create or replace table till.sales as from 'data/sales.csv'
  - create or replace table till.customers as from 'data/customers.csv'

models:
  bakery:
    staging: {+materialized: view, +tags: [staging]}
    marts: {+materialized: table}
