from tests.produce.shop import shop

__all__ = ["shop"]
