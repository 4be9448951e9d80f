"""The default search, which finds out task by task what pays."""
