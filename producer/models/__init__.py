"""Asks language models for structured data."""

from producer.models.errors import BudgetSpentError, ModelError

__all__ = ["BudgetSpentError", "ModelError"]
