from tests.producer.dbt.bakery import target

__all__ = ["target"]
