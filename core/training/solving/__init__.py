"""Solve: finding weights with no settings to choose."""

from .search import Solution, solve, solve_obstacles

__all__ = ["Solution", "solve", "solve_obstacles"]
