"""The arithmetic of networks: evaluation, gradients and updates, in NumPy and as compiled code."""
