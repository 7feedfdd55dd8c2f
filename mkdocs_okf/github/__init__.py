"""What a workflow learns from GitHub: who approved a change, and who may review a page."""
