"""The connector for dbt, which reads only the files that dbt writes."""
