"""Learning weights from data: losses, optimizers, the compiled kernel, runs and the solver."""
