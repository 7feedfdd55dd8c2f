"""Reaches databases and reads SQL, for the producer and for attestation alike."""
