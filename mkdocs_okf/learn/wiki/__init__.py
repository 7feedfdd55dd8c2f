"""The bundle that a learning workspace writes."""
