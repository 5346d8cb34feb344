"""Data sets: reading them, making them, and binding them to a network."""
