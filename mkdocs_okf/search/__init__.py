"""Search. An index says where each word stands in each page, and the ranking is ours."""
