"""Finds a file's frontmatter, and parses it to a tree of one shape."""
