"""Reads the facts that a bundle is made from."""
