"""Exercises in the window: working on one, making one, and grading a class."""
