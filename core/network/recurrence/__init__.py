"""Recurrence, unrolled: a chain of linked parts, one for each step in time."""
