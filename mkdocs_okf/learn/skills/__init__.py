"""Skills: their folders, and the versions that proposals make of them."""
