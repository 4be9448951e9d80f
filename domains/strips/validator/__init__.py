"""The rules again, on the lifted model, sharing nothing with the search."""
