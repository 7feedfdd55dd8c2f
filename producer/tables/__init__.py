"""Turns the tables of one dataset into concepts."""
