"""Runs Attested Computations, and judges their receipts."""
