"""The connector for BigQuery."""
