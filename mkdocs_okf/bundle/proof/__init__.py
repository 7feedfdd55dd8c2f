"""Who signed a review: the list of reviewers, and the SSH signatures that it admits."""
