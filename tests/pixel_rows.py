"""The pictures of a data set as one array, for tests."""

import numpy as np

from neurodraft.core.data.pixels.columns import pixels_of


def pictures(data):
    """Give the pixels in shape (rows, pixels)."""
    return np.array([column.values for column in pixels_of(data)]).T
