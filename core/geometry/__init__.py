"""A network seen on a plane of two inputs: the slice, the lines of its neurons, and the shading."""
