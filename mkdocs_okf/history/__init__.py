"""What git knows about a bundle."""
