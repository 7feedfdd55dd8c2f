"""The sizes past which a file is refused with `over-limit`."""

MAX_FILE_BYTES = 10 * 1024 * 1024
MAX_FRONTMATTER_BYTES = 1024 * 1024
MAX_DEPTH = 100
"""Levels of YAML, of Markdown and HTML, and of folders."""
MAX_ALIAS_WEIGHT = 1024 * 1024
"""What YAML aliases may add to one file: a unit for each character, and ten for each value."""
