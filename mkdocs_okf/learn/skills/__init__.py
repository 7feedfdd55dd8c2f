"""Skills as files: reading one, and exporting it."""
