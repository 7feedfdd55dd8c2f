"""Keeps `mkdocs serve` quick at any size."""
