"""Text to tokens. The only package that knows the Markdown parser."""
