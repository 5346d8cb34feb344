"""Seeded random use of a real window, with the checks that must hold after every action."""
