"""Turns frontmatter into typed metadata."""
