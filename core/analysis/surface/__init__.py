"""The loss as a landscape: over one or two weights, or over the plane in which a run moved most."""
