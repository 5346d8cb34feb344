"""Large evaluations in machine code, and the parts of that which the training kernel is also built from."""
