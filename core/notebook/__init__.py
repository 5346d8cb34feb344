"""The main jobs under plain names, for notebooks and scripts. `neurodraft.core` offers them."""
