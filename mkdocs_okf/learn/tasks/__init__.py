"""Tasks, and how what an agent made of one is scored."""
