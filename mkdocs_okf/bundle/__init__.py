"""The format: reading a bundle, judging it, and choosing what to publish."""
