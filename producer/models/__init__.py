"""Asks language models for structured data."""
