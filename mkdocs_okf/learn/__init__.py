"""Turns an agent's experience into a wiki of patterns, and a skill that has passed a gate."""
