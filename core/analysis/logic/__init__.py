"""Boolean formulas and truth tables, and building step networks that compute them."""
