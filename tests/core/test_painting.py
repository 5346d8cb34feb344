import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neurodraft.core import BadInput, painting
from neurodraft.core.building import project_for_data
from neurodraft.core.data.column import Column
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.data.picture import picture_data, sample_picture
from neurodraft.core.data.split import held_out
from neurodraft.core.data.tables import read_text
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.training.run import train


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(2, 6), st.integers(0, 99))
def test_the_network_reads_what_was_painted(classes, seed):
    rng = np.random.default_rng(seed)
    project = loads(dumps(painting.empty_sheet(2, classes)).decode())
    inputs, targets = rng.normal(size=(4, 2)), np.eye(classes)[rng.integers(classes, size=4)]
    targets = targets if classes > 2 else targets[:, 1:]
    for part in (slice(0, 1), slice(1, 4)):
        project = painting.with_points(project, inputs[part], targets[part])
    samples = painting.without_points(project, [0]).samples()
    assert np.array_equal(samples.inputs, inputs[1:])
    assert np.array_equal(samples.targets, targets[1:])


def test_text_inputs_get_their_category_and_cannot_be_moved_along():
    project = project_for_data(read_text("c,x,y\nred,1,0\nblue,2,1\n"))
    project = painting.with_points(project, np.array([[0.1, 0.8, 5]]), np.array([[1.0]]))
    assert [column.cell(2) for column in project.data.columns] == ["red", 5, 1]
    with pytest.raises(BadInput, match="category"):
        painting.with_point_moved(project, 0, {0: 0.5})


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 5), min_size=1, max_size=60), st.floats(0.01, 0.99))
def test_each_class_gives_its_share_even_when_another_is_all_skipped(labels, share):
    target = Column("y", np.array([-1, 2.5, 9, *labels], float), role="target", task="classes")
    test = held_out(Dataset((target,)), np.arange(3, len(labels) + 3), target, share, 0)
    for label in set(labels):
        own = test[np.array(labels) == label]
        assert abs(own.sum() - share * len(own)) <= 1
        assert not own.all()


def test_a_pictures_defaults_beat_plain_tanh():
    data = picture_data(sample_picture(), side=24)
    assert (
        train(project_for_data(data)).score.loss < train(project_for_data(data, None, "tanh")).score.loss / 2
    )
