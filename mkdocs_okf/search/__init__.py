"""Search: Pagefind finds the words, and a catalog of titles and standings ranks what it finds."""
