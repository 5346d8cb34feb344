"""Building, recognising and editing convolutions and poolings."""

import random

import numpy as np
import pytest
from convolutions import random_stack, reference_outputs

from neurodraft.core import BadInput, Project, build, evaluate, load, save
from neurodraft.core.analysis.problems import find_problems
from neurodraft.core.building import project_for_data, with_new_network
from neurodraft.core.data.generators import generate
from neurodraft.core.experiments.suggestions import suggestion
from neurodraft.core.experiments.variables import value_of, vary
from neurodraft.core.experiments.variants import varied_network
from neurodraft.core.network import edits, layer_edits
from neurodraft.core.network.layer_specs import Convolution, Pooling, parse_layers
from neurodraft.core.network.layers import describe, layered, layered_parameters, parameter_counts
from neurodraft.core.network.map_layers import hidden_specs, map_layers, set_kernel
from neurodraft.core.network.pictures import PictureShape

PICTURE = PictureShape(1, 8, 8)


def built(text, picture=PICTURE):
    return layered([picture, *parse_layers(text), 3], "relu", "linear")


def text_of(network):
    return ",".join(map(str, hidden_specs(network)))


@pytest.mark.parametrize(
    "text",
    [
        "conv:4:3,pool:2,16",
        "conv:2:3:2",
        "conv:2:3:1:1,mean:2:1",
        "conv:1:3x5,pool:3:2:1",
        "conv:2:2:1:0x0x1x1",
    ],
)
def test_the_text_comes_back_from_a_saved_file(text, tmp_path):
    save(Project(built(text)), tmp_path / "net.ndraft")
    assert text_of(load(tmp_path / "net.ndraft").network) == text


def test_layers_are_read_in_any_letter_case_and_spacing():
    assert parse_layers(" Conv : 4:3 - POOL:2 8x8,") == [Convolution(4, 3), Pooling(2), 8, 8]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("conv", "Try conv:4:3"),
        ("conv:4", "conv:FILTERS:SIZE"),
        ("drop:4", "not a layer"),
        ("conv:0:3", "at least one node"),
        ("conv:4:9", "only 8×8"),
        ("pool:2:0", "at least 1"),
        ("conv:1:3:1:3", "padding"),
        ("conv:1:3x3x3", "as two"),
        ("conv:999999999:3", "limit"),
        ("conv:1:999999999:1:999999998", "padding"),
    ],
)
def test_bad_layers_are_refused(text, words):
    with pytest.raises(BadInput, match=words):
        built(text)


@pytest.mark.parametrize("seed", range(60))
def test_random_stacks_are_recognised_and_compute_what_loops_do(seed):
    network, sizes = random_stack(seed)
    assert sorted(map_layers(network)) == [
        n for n, size in enumerate(sizes) if isinstance(size, Convolution | Pooling)
    ]
    rows = np.random.default_rng(seed).normal(size=(3, sizes[0].size))
    assert evaluate(network, rows) == pytest.approx(reference_outputs(network, sizes, rows), abs=1e-12)


def test_a_row_of_values_needs_no_picture():
    network = layered([10, Convolution(2, 3), Pooling(2), 1])
    assert [layer.maps.shape for layer in map_layers(network).values()] == [(2, 1, 8), (2, 1, 4)]
    assert text_of(network) == "conv:2:3,pool:2"


def test_lenet_fits_the_limits_with_its_known_number_of_parameters():
    sizes = [PictureShape(1, 28, 28), *parse_layers("conv:6:5:1:2,mean:2,conv:16:5,mean:2,120,84"), 10]
    network = layered(sizes)
    assert layered_parameters(sizes) == sum(parameter_counts(network)) == 61_706
    assert describe(network).startswith("28×28-28×28×6-14×14×6-10×10×16-5×5×16-120-84-10 ")


def test_a_network_for_pictures_has_its_convolutions_and_keeps_them_for_new_data():
    project = project_for_data(generate("digits", 60), parse_layers("conv:2:3,pool:2"))
    assert text_of(project.network) == "conv:2:3,pool:2"
    rebuilt = with_new_network(project, generate("digits", 60, side=12)).network
    assert map_layers(rebuilt)[2].maps.shape == (2, 5, 5)
    assert not map_layers(with_new_network(project, generate("spirals", 60)).network)


@pytest.mark.parametrize("hidden", ["conv:2:3,pool:2", ["conv:2:3", "pool:2"]])
def test_python_builds_them_for_an_array_of_pictures(hidden):
    pictures = np.random.default_rng(0).random((30, 6, 6))
    network = build(pictures, np.arange(30) % 3, hidden=hidden).network
    assert [layer.maps.shape for layer in map_layers(network).values()] == [(2, 4, 4), (2, 2, 2)]


def test_a_sweep_varies_the_layers_and_spares_the_activation_of_a_pooling():
    choices = {"hidden": value_of("hidden", "conv:3:3,mean:2,4"), "activation": "tanh"}
    varied = varied_network(built("conv:2:3,pool:2"), choices)
    assert text_of(varied) == "conv:3:3,mean:2,4"
    assert [varied.nodes[layer[0]].activation for layer in varied.structure.layers[1:-1]] == [
        "tanh",
        "linear",
        "tanh",
    ]


def test_the_suggested_sweep_varies_the_filters():
    project = Project(built("conv:3:3x2,pool:2"))
    values = vary("hidden", suggestion("hidden", project, None)).values
    assert [value_of("hidden", value) for value in values] == [
        (Convolution(n, (3, 2)), Pooling(2)) for n in (1, 2, 3, 4, 8)
    ]


def test_problems_spares_borders_and_means_and_its_fix_keeps_a_dead_filter_in_shape():
    network = built("conv:2:2,mean:2")
    assert not find_problems(Project(network)).problems
    network = edits.set_biases(network, map_layers(network)[1].maps[0, 0, 0], -1000)
    (problem,) = find_problems(Project(network)).problems
    assert [text_of(fix(Project(network)).network) for fix in problem.fixes.values()] == ["conv:2:2,mean:2"]


def test_a_typed_kernel_finds_an_edge():
    network = set_kernel(built("conv:2:2", PictureShape(1, 2, 4)), 1, 1, [[-1, 1], [-1, 1]])
    assert evaluate(network, [[0, 0, 1, 1] * 2], map_layers(network)[1].maps[1]).tolist() == [[0, 2, 0]]
    with pytest.raises(BadInput, match="shape"):
        set_kernel(network, 1, 0, [1, 2, 3])


def test_a_layer_that_is_edited_out_of_shape_is_plain():
    network = built("conv:2:3,pool:2")
    convolution, pooling = map_layers(network).values()
    edge, neuron = pooling.edges.flat[0], convolution.maps.flat[7]
    for edited, left in (
        (edits.remove(network, edges=[convolution.edges.flat[20]]), [2]),
        (edits.change_nodes(network, [neuron], activation="tanh"), [2]),
        (edits.change_nodes(network, [neuron], bias_shared=None), [2]),
        (edits.connect(network, [63], [neuron]), [2]),
        (edits.set_weights(network, [edge], 2), [1]),
        (edits.lock_edges(network, [edge], False), [1]),
    ):
        assert list(map_layers(edited)) == left


def test_a_filter_more_or_less_keeps_the_other_weights():
    network = built("conv:2:3,pool:2,conv:2:2,5")
    network = network.with_parameters(biases=network.biases + 0.25)
    grown = layer_edits.add_neuron(network, 1, 7)
    assert text_of(grown) == "conv:3:3,pool:2,conv:2:2,5"
    rows = np.random.default_rng(0).normal(size=(4, 64))
    assert evaluate(layer_edits.remove_neuron(grown, 1, 0), rows) == pytest.approx(evaluate(network, rows))
    with pytest.raises(BadInput, match="layer before"):
        layer_edits.add_neuron(network, 2, 0)


def test_another_stride_keeps_the_kernels_and_later_layers_follow():
    network = built("conv:2:3,pool:2,5")
    changed = layer_edits.change_layer(network, 1, Convolution(2, 3, 2, 1), 1)
    assert text_of(changed) == "conv:2:3:2:1,pool:2,5"
    assert np.array_equal(map_layers(changed)[1].kernels(changed), map_layers(network)[1].kernels(network))
    with pytest.raises(BadInput, match="pool:2 cannot be built"):
        layer_edits.change_layer(network, 1, Convolution(2, 8), 1)


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_give_what_building_afresh_gives(seed):
    rng, network = random.Random(seed), built("6")
    for _ in range(8):
        specs, spec = (
            hidden_specs(network),
            rng.choice(parse_layers("conv:2:3:1:1,conv:3:2,pool:2:1,mean:2:1,7")),
        )
        place, action = rng.randrange(len(specs) + 1), rng.choice(["change", "remove", "insert"])
        try:
            if action == "insert" or place == len(specs):
                specs.insert(place, spec)
                network = layer_edits.insert_layer(network, place, seed, spec)
            elif action == "change":
                specs[place] = spec
                network = layer_edits.change_layer(network, place + 1, spec, seed)
            else:
                del specs[place]
                network = layer_edits.remove_layer(network, place + 1, seed)
        except BadInput:
            with pytest.raises(BadInput):
                layered([PICTURE, *specs, 3])
        else:
            fresh = layered([PICTURE, *specs, 3])
            assert (describe(network), len(network.weights)) == (describe(fresh), len(fresh.weights))
