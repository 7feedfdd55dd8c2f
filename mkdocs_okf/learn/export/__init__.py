"""Writes the retained skills outside the workspace."""
