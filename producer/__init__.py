"""Writes pages from a source: a database, web pages, or what an agent has learned."""
