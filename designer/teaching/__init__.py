"""Lessons, exercises and grading."""
