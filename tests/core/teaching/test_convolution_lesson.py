"""What the lesson on convolution says, computed, and its steps done by the edits that it names."""

from lessons import FILES, end, stage, start

from neurodraft.core.network import layer_edits
from neurodraft.core.network.layer_specs import Pooling
from neurodraft.core.network.layers import parameter_counts
from neurodraft.core.network.map_layers import set_kernel
from neurodraft.core.teaching.lessons.goals import passes
from neurodraft.core.teaching.lessons.recipes import Attempt

LESSON = [path.stem[3:] for path in FILES].index("Convolution") + 1


def done(step, network):
    return passes(stage(LESSON, step).judge(Attempt(start(LESSON, step).project.with_network(network))))


def test_the_counts_in_the_text():
    assert len(start(LESSON, 1).project.network.structure.hidden) == 36
    assert [sum(parameter_counts(end(LESSON, step).project.network)) for step in (3, 4, 5)] == [750, 210, 410]


def test_any_kernel_with_the_right_signs_passes():
    network = start(LESSON, 2).project.network
    assert done(2, set_kernel(network, 1, 0, [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]]))
    assert not done(2, set_kernel(network, 1, 0, [1, 0, -1]))


def test_the_layer_heads_edits_pass():
    network = layer_edits.add_neuron(start(LESSON, 3).project.network, 1, 0)
    assert not done(3, network)
    network = set_kernel(network, 1, 1, [[-1], [0], [1]])
    assert done(3, network)
    inserted = layer_edits.insert_layer(network, 1, 0)
    assert not done(4, inserted) and done(4, layer_edits.change_layer(inserted, 2, Pooling(2), 0))
