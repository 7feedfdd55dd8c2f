"""Brings produced pages up to date around what people wrote in them."""
