"""Unrolled networks against plain loops over time."""

import numpy as np
import pytest
from learning import project_for
from loops import looped, parity_by_hand, small_cell
from networks import build

from neurodraft.core import BadInput, Node, Project, evaluate, load
from neurodraft.core.analysis.problems import find_problems
from neurodraft.core.analysis.working.sheet import sheet_for_row
from neurodraft.core.analysis.working.writing import written
from neurodraft.core.answers import reading
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.data.sequences import windows
from neurodraft.core.data.tables import read_text
from neurodraft.core.experiment import Sweep
from neurodraft.core.experiments.running import run_sweep
from neurodraft.core.experiments.variables import vary
from neurodraft.core.experiments.variants import open_run
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network import bias_forms, edits
from neurodraft.core.network.layers import layered, parameter_counts
from neurodraft.core.network.parts.editing import make_part
from neurodraft.core.network.recurrence.layers import with_recurrent_layers
from neurodraft.core.network.recurrence.lengths import with_steps
from neurodraft.core.network.recurrence.loops import is_loop, with_loops
from neurodraft.core.network.recurrence.steps import steps_of
from neurodraft.core.network.starts import randomize
from neurodraft.core.switching import with_generated_data
from neurodraft.core.training.run import train
from neurodraft.core.training.scores import score
from neurodraft.core.unrolling import with_step_count
from neurodraft.resources import FOLDER

ROWS = np.random.default_rng(0).normal(size=(5, 12))


def sigmoid(s):
    return 1 / (1 + np.exp(-s))


def over_time(rows, from_y=0.0):
    h, y, found = 0, 0, []
    for x in rows.T:
        h = np.tanh(0.7 * x + h + from_y * y + 0.1)
        found.append(y := sigmoid(1.5 * h - 0.2))
    return np.transpose(found)


def weight(network, source, target):
    return network.weights[
        (network.sources == network.index(source)) & (network.targets == network.index(target))
    ]


def example(name):
    return load(next((FOLDER / "examples").glob(f"*_{name}.ndraft")))


def accuracy(project):
    return score(project.network, project.samples(), "squared").accuracy


@pytest.mark.parametrize("boxed", [False, True])
def test_any_change_of_length_computes_the_same_loop_and_can_be_saved(boxed):
    cell = make_part(small_cell(), [1], "Inner") if boxed else small_cell()
    name = "i1.h" if boxed else "h"
    network = looped(cell, (name, name))
    for count, last_only in ((4, False), (9, False), (2, True), (6, True), (3, True), (5, False)):
        network = Project(network).with_network(with_steps(network, count, last_only)).network
        network = loads(dumps(Project(network)).decode()).network
        expected = over_time(ROWS[:, :count])
        assert evaluate(network, ROWS[:, :count]) == pytest.approx(
            expected[:, -1:] if last_only else expected
        )
        assert network.names(network.inputs) == [f"x({t + 1})" for t in range(count)]
        assert network.names(network.outputs)[-1] == f"y({count})" and parameter_counts(network) == (3, 2)


def test_a_second_loop_reaches_every_step():
    network = looped(small_cell(), "hh")
    source, target = network.index("y(3)"), network.index("t3.h")
    assert is_loop(network, source, target) and not is_loop(network, source, network.index("t1.h"))
    loops = [(np.array([source]), np.array([target]))]
    network = with_loops(network, loops)
    assert evaluate(with_steps(network, 7), ROWS[:, :7]) == pytest.approx(over_time(ROWS[:, :7], 1.0))
    with pytest.raises(BadInput, match="already"):
        with_loops(network, loops)


def test_an_edge_from_the_port_of_one_step_into_another_can_be_saved():
    network = looped(small_cell(), "hh")
    joined = edits.connect(network, [network.index("t3.x")], [network.index("t1.h")])
    saved = loads(dumps(Project(network).with_network(joined)).decode()).network
    assert evaluate(saved, ROWS[:, :4]) == pytest.approx(evaluate(joined, ROWS[:, :4]))


def test_what_reads_the_last_step_goes_on_reading_it():
    network = edits.add_node(looped(small_cell(), "hh"), "output", (3000, 0), "linear")
    network = edits.connect(network, [network.index("y(4)")], [len(network.nodes) - 1], 2)
    for count in (2, 6):
        changed = with_steps(network, count)
        found = evaluate(changed, ROWS[:, :count], [changed.index("y1")])
        assert found == pytest.approx(2 * over_time(ROWS[:, :count])[:, -1:])


def test_biases_change_their_form_in_every_step():
    project = Project(looped(small_cell(), "hh"))
    for change in (bias_forms.to_node, bias_forms.to_number):
        project = project.with_network(change(project.network, range(len(project.network.nodes))))
        assert evaluate(project.network, ROWS[:, :4]) == pytest.approx(over_time(ROWS[:, :4]))
        assert parameter_counts(project.network) == (3, 2)


def test_a_sweep_over_hidden_sizes_stays_recurrent():
    project = project_for_data(generate("echo"), [1], recurrent=True).with_settings(epochs=300)
    experiment = run_sweep(project, Sweep((vary("hidden", "2; 5"),)))
    best = open_run(project, experiment, experiment.runs[-1])
    assert len(steps_of(best.network)) == 4 and parameter_counts(best.network) == (5 + 25 + 5, 6)
    assert accuracy(best) == 1


def test_what_cannot_be_unrolled_is_refused():
    with pytest.raises(BadInput, match="from 2 to 100"):
        looped(small_cell(), "hh", steps=10**9)
    with pytest.raises(BadInput, match="20,000"):
        looped(layered([1, 300, 1]), ("h1", "h1"), steps=100)
    with pytest.raises(BadInput, match="softmax"):
        looped(layered([1, 2, 3], "tanh", "softmax"), ("h1", "h1"))


def test_the_working_looks_through_ports_and_measures_the_fading():
    cell = build(["x", Node("y", "output", bias=0.0)], [("x", "y", 1)])
    network = looped(cell, "yy")
    network = edits.set_weights(network, network.sources == network.index("t2.old y"), 0.5)
    sheet = sheet_for_row(project_for(network, [[8, 0, 0, 0]], [[0] * 4], loss="half_squared"), 1)
    assert sheet.fading == pytest.approx([1 / 8, 1 / 4, 1 / 2, 1])
    text = "\n".join(written(sheet, "text"))
    assert "w[y(1)→y(2)] × y(1)" in text and "Backpropagation through time" in text
    assert "t2.x" not in text and "locked" not in text


def test_the_shipped_networks_hold_for_longer_sequences():
    for name in ("Serial_adder", "Recurrent_network"):
        longer = with_step_count(example(name), 16)
        assert len(steps_of(longer.network)) == 16 and accuracy(example(name)) == accuracy(longer) == 1
    assert accuracy(with_generated_data(Project(parity_by_hand(3)), generate("running-parity", steps=9))) == 1


def test_the_lstm_cell_is_an_lstm():
    network = with_steps(randomize(example("LSTM_cell").network, 3, "uniform"), 6)
    h, c, expected = np.zeros(5), np.zeros(5), []
    for x, store in ROWS.reshape(5, 6, 2).transpose(1, 2, 0):
        f, i, g, o = (
            sum(
                weight(network, f"t1.{port}", gate) * value
                for port, value in (("x", x), ("store", store), ("old h", h))
            )
            + network.biases[network.index(gate)]
            for gate in ("t1.forget", "t1.admit", "t1.new", "t1.show")
        )
        c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
        expected.append(h := sigmoid(o) * np.tanh(c))
    assert evaluate(network, ROWS) == pytest.approx(np.transpose(expected))
    assert parameter_counts(network)[1] == 4 and not reading(network).groups


@pytest.mark.parametrize("name", ["running-parity", "binary-addition", "echo"])
def test_a_new_recurrent_network_learns_with_the_defaults(name):
    project = project_for_data(generate(name), recurrent=True)
    assert not find_problems(project).problems
    assert train(project).score.accuracy == 1


def test_a_drawn_loop_takes_on_windows_and_they_follow_its_steps():
    series = read_text("heat\n" + "\n".join(f"{500 + 90 * np.sin(t / 3):.3f}" for t in range(200)))
    project = with_generated_data(Project(looped(small_cell(), "hh")), windows(series, steps=5))
    for each, count in ((project, 5), (with_step_count(project, 8), 8)):
        network, samples = each.network, each.samples()
        assert samples.inputs.shape == (200 - count, count) and samples.test[-1] and not samples.test[0]
        assert len({node.scaling for node in network.nodes_at(network.inputs)} - {None}) == 1
        assert [node.column for node in network.nodes_at(network.outputs)] == ["heat(next)"]
        assert np.ptp(evaluate(network, samples.inputs)) > 10
        loads(dumps(each).decode())
    trained = train(project.with_settings(epochs=1)).project
    assert trained.learnt and not trained.with_fresh_weights().learnt


def test_the_winner_stays_with_the_outputs_of_every_step():
    cell = small_cell()
    last = looped(edits.change_nodes(cell, cell.outputs, winner="smallest"), "hh", last_only=True)
    wider = with_recurrent_layers(last, [3], "tanh")
    for network, count in ((last, 1), (wider, 1), (with_steps(last, 6), 1), (with_steps(last, 3, False), 3)):
        assert [node.kind for node in network.nodes if node.winner == "smallest"] == ["output"] * count
