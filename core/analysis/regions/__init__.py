"""The geometry of a network: its lines, its exact regions, its hidden space, and separability."""
