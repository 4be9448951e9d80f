"""What a search works with: what is prepared once, one query, and its best plan so far."""
