"""Reads web pages, within guards that no page can loosen."""
