"""What other tools add to Markdown, a module each. `markdown/syntax.py` lists them."""
