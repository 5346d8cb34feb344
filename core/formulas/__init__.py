"""Formulas as expression trees: reading, computing, differentiating, printing and exporting them."""
