import numpy as np
import pytest

from neurodraft.core.building import project_for_data
from neurodraft.core.data.edits import add_points, erase_points
from neurodraft.core.data.generators import generate
from neurodraft.core.formats.project_file import dumps, loads


def held(project):
    samples = project.samples()
    return set(samples.inputs[samples.test, 0].tolist())


@pytest.mark.parametrize("seed", range(5))
def test_deleting_and_adding_rows_leaves_the_others_on_their_side(seed):
    project = project_for_data(generate("moons", 200, 0.1), [2], seed=seed, test_share=0.2)
    data = add_points(
        erase_points(erase_points(project.data, [0]), np.array([3])), {"x1": 9, "x2": 9, "y": 1}
    )
    edited = loads(dumps(project.but(data=data)).decode())
    # Keeping each class's share right may move a row at the margin.
    assert len(held(edited) - held(project) - {9}) <= 2
