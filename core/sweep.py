"""The earlier name of `experiment`."""

from .experiment import CURVE_NUMBER, SEEDS, WEIGHT_NUMBER, Experiment, Sweep, SweepRun, Varied

__all__ = ["CURVE_NUMBER", "SEEDS", "WEIGHT_NUMBER", "Experiment", "Sweep", "SweepRun", "Varied"]
