"""The only way to a bundle: its site's settings, its files, and what is published of them."""
