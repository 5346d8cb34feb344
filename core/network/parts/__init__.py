"""Parts: groups of neurons with ports, which can be used many times. The network stays one plain graph."""
