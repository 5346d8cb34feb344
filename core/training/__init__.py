"""Learning weights from data: defaults, scores, runs and the solver."""
