"""The graph of concepts: the explorer's data, and the small map on each page."""
