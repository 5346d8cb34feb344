import numpy as np

from neurodraft.designer.widgets.painting import polygon


def test_a_polygon_may_have_no_points():
    assert polygon(np.empty((0, 2))).isEmpty()
    assert polygon(np.array([[1.0, 2.0]])).first().toTuple() == (1, 2)
