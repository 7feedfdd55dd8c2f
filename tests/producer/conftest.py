from tests.producer.shop import shop

__all__ = ["shop"]
