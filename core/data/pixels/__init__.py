"""Data in which each row is a small picture, with a column for each pixel."""
