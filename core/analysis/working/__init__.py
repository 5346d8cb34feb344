"""One update of a network for one row, worked step by step in formulas and numbers."""
