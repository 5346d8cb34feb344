"""Exercises, and marking the answers to them."""
