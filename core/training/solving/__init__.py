"""Solve: finding weights with no settings to choose."""

from .solution import Solution, solve, solve_obstacles, solve_settings

__all__ = ["Solution", "solve", "solve_obstacles", "solve_settings"]
