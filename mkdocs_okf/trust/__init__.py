"""Verdicts, reliance, the review queue, hiding and checks."""
