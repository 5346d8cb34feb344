"""Lessons: reading their files, setting up each step, and noticing when it is done."""
