"""What each kind of page has to show, as plain data."""
