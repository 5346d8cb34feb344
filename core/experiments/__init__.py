"""Experiments: training many runs with different settings, and comparing them."""
