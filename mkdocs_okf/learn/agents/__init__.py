"""Whoever answers a request: a command, a model, or an agent that drives the workspace."""
