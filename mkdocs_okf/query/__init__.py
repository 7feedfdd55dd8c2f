"""Answers for commands and agents, from the published view of a bundle and with no build."""
