"""Where a reference leads."""
