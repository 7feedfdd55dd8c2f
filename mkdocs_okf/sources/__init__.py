"""What pages rest on, and whether that has changed since they were checked."""
