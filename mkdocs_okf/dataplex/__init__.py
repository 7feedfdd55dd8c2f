"""Copies a bundle to Google's Knowledge Catalog, which its API still calls Dataplex, and back."""
