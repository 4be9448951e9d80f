"""Questions other than "one plan": the cheapest few, all the best, and the cost of every state."""
