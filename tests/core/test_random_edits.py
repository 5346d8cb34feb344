"""Random edits of projects that mix parts, sharing, convolution, recurrence, pictures and features."""

import random
from dataclasses import replace

import numpy as np
import pytest
from invariants import attempt, check_explanations, check_exports, check_whole, some_rows
from learning import project_for
from mixed import ODD_NAMES, STARTS, seeds, start
from trainers import SGD, TRAINERS

from neurodraft.core import Project, evaluate
from neurodraft.core.analysis.problems import find_problems
from neurodraft.core.building import with_new_network
from neurodraft.core.experiment import Sweep
from neurodraft.core.experiments.running import run_sweep
from neurodraft.core.experiments.variables import vary
from neurodraft.core.features import with_degree, with_input_used
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network import bias_forms, edits, layer_edits, layout, sharing
from neurodraft.core.network.layer_specs import Convolution, Pooling
from neurodraft.core.network.parts import editing
from neurodraft.core.network.parts.geometry import shown_uses
from neurodraft.core.network.parts.importing import as_part
from neurodraft.core.network.parts.uses import nodes_in
from neurodraft.core.network.recurrence.loops import is_loop, whole_layers, with_loops
from neurodraft.core.network.recurrence.steps import steps_of
from neurodraft.core.training.run import train
from neurodraft.core.training.targets import examples_of
from neurodraft.core.unrolling import unrolled, with_step_count

EDITS, MOST_NODES = 12, 150
KEEP_THE_OUTPUTS = {
    *(editing.make_part, editing.ungroup, editing.unlink, editing.toggle_open, editing.rename_use),
    *(sharing.unshare, bias_forms.to_node, bias_forms.to_number, layout.tidy, layout.align, edits.rename),
}


def pasted(network, nodes):
    return edits.insert(network, loads(dumps(Project(edits.extract(network, nodes))).decode()).network)


def placed(network, path, spot, linked):
    return editing.place(network, editing.template(network, path), spot, linked)


def placed_from_a_file(network, name, spot):
    return editing.place(network, as_part(start(name).network, name), spot)


def with_fields(network, nodes, fields):
    return edits.change_nodes(network, nodes, **fields)


def network_edits(network, rng):
    """List what the window could do next, each with its arguments."""
    structure, seed = network.structure, rng.randrange(99)

    def some(items, most=3):
        return np.sort(np.array(rng.sample(list(items), min(rng.randint(1, most), len(items))), np.intp))

    everything, layers = range(len(network.nodes)), structure.layers
    path = rng.choice(shown_uses(network) or [()])
    groups = [some(everything), some(everything, 9), rng.choice(layers or [some(everything)])]
    nodes = rng.choice(groups + [nodes_in(network, path)] * 2 * bool(path))
    neurons, edges = nodes[structure.is_neuron[nodes]], some(range(len(network.weights)))
    biased, node = neurons[structure.has_own_bias[neurons]], rng.choice(everything)
    spot = rng.choice([network.nodes[node].position, (rng.uniform(-900, 900), 2000.0)])
    name = rng.choice([*ODD_NAMES, "a.b", "t1", "Step", "x1"])
    fields = [{"activation": rng.choice(["relu", "tanh", "linear", "softmax"])}, {"bias": None}]
    fields += [{"combine": rng.choice(["max", "product"])}]
    found = [
        (layer_edits.add_matching_node, rng.choice(["input", "hidden", "bias", "output"]), spot),
        (edits.remove, some(everything, 1)),
        (edits.remove, [], edges),
        (edits.connect, [node], [rng.choice(everything)]),
        (edits.connect_all, some(everything), nodes),
        (edits.set_weights, edges, rng.uniform(-1, 1)),
        (edits.set_biases, biased, rng.uniform(-1, 1)),
        (edits.give_biases, neurons),
        (edits.lock_edges, edges, rng.random() < 0.5),
        (with_fields, neurons, rng.choice(fields)),
        (with_fields, biased, {"bias_locked": True}),
        (edits.rename, node, name),
        (edits.reorder, node, rng.choice([-1, 1])),
        (layer_edits.change_kind, neurons, rng.choice(["hidden", "output"])),
        (layer_edits.duplicate, nodes),
        (pasted, nodes),
        (bias_forms.to_node, nodes),
        (bias_forms.to_number, nodes),
        (sharing.share_weights, edges),
        (sharing.share_biases, biased),
        (sharing.unshare, neurons, edges),
        (layout.tidy,),
        (layout.align, nodes, rng.randrange(2)),
        *[(editing.make_part, nodes, name)] * 3,
        (placed_from_a_file, rng.choice(STARTS), spot),
    ]
    if path:
        found += [(edit, path) for edit in (editing.ungroup, editing.unlink, *[editing.toggle_open] * 2)]
        found += [(editing.rename_use, path, name), *[(placed, path, spot, rng.random() < 0.7)] * 2]
    if len(layers) > 1:
        found += [(layer_edits.insert_layer, rng.randrange(len(layers) - 1), seed)]
    if len(layers) > 2:
        layer, spec = rng.randrange(1, len(layers) - 1), rng.choice([3, Convolution(2, 2), Pooling()])
        resizing = layer_edits.add_neuron, layer_edits.remove_neuron, layer_edits.remove_layer
        found += [(edit, layer, seed) for edit in resizing] + [(layer_edits.change_layer, layer, spec, seed)]
    return found


def trained(project):
    return train(project.with_settings(epochs=2)).project


def swept(project, hidden):
    sweep = Sweep((vary("hidden", hidden),))
    return project.but(experiment=run_sweep(project.with_settings(epochs=1, l2=0.0), sweep))


def mended(project, number):
    fixes = [fix for problem in find_problems(project).problems for fix in problem.fixes.values()]
    return fixes[number % len(fixes)](project) if fixes else project


def looped(project, source, target):
    if not is_loop(project.network, source, target):
        return project
    loops = [whole_layers(project.network, source, target)]
    if steps_of(project.network):
        return project.with_network(with_loops(project.network, loops))
    return unrolled(project, loops, 2, source % 2 == 0)


def project_edits(project, rng):
    network = project.network
    found = [(Project.with_fresh_weights, rng.randrange(9)), (with_degree, rng.randint(1, 2))]
    found = found[: 1 + (len(network.inputs) < 6)]
    if len(hidden := network.structure.hidden.tolist()):
        found += [(looped, node := rng.choice(hidden), rng.choice([node, *hidden]))] * 2
    if len(network.inputs):
        found += [(with_input_used, rng.choice(network.inputs.tolist()), rng.random() < 0.5)]
    if steps_of(network):
        found += [(with_step_count, rng.randint(2, 4), rng.choice([None, True, False]))] * 3
    if project.data:
        found += [(trained,), (mended, rng.randrange(9)), (swept, rng.choice(["2", "conv:2:2", "0"]))]
        found += [] if project.data.truth_table else [(with_new_network, project.data)]
    return found


def edited(project, rng):
    network = project.network
    on_network, on_project = network_edits(network, rng), project_edits(project, rng)
    number = rng.randrange(len(on_network) + len(on_project))
    edit, *arguments = [*on_network, *on_project][number]
    print(edit.__name__, str(arguments)[:200])
    if number >= len(on_network):
        return edit(project, *arguments)
    result = project.with_network(edit(network, *arguments))
    if edit in KEEP_THE_OUTPUTS:
        rows = some_rows(network)
        assert evaluate(result.network, rows) == pytest.approx(evaluate(network, rows), nan_ok=True)
    return result


def with_rows(project):
    """Give other data to a network that can no longer read its own, or the checks would only be refused."""
    network = project.network
    if attempt(project.samples) or not (len(network.inputs) and len(network.outputs)):
        return project
    network = network.with_nodes(node.but(category=None, other=None, dated=False) for node in network.nodes)
    return project_for(network, some_rows(network), np.eye(4, len(network.outputs)))


def check_training(network):
    """The compiled trainer looks for convolutions and sharing, which an edit may have half undone."""
    project = with_rows(Project(network))
    if project.data and (examples := attempt(examples_of, project.network, project.samples(), "squared")):
        trainers = [
            kind(examples.network, examples, replace(SGD, batch=2), np.arange(4)) for kind in TRAINERS
        ]
        for trainer in trainers:
            trainer.advance(8)
        if not any(trainer.overflowed for trainer in trainers):
            compiled, plain = (trainer.network().entry_values() for trainer in trainers)
            assert compiled == pytest.approx(plain, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("seed", seeds(len(STARTS)))
def test_random_edits_leave_a_project_that_saves_exports_and_explains(seed, tmp_path):
    rng, project = random.Random(seed), start(STARTS[seed % len(STARTS)])
    for number in range(1, EDITS + 1):
        before = dumps(project)
        result = attempt(edited, project, rng) or project
        assert dumps(project) == before  # which is what Undo returns to
        if 0 < len(result.network.nodes) <= MOST_NODES:
            check_whole(project := result)
        if number % 6 == 0:
            check_exports(project, tmp_path)
            check_explanations(with_rows(project), rng)
    check_training(project.network)
