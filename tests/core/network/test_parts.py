import json
import random
from itertools import pairwise, product

import numpy as np
import pytest
from adders import edited, everything, full_adder, half_adder, plain_half_adder, ripple_adder, wired
from networks import SMOOTH, build, edge, random_network, xor

from neurodraft.core import BadInput, Network, Node, Project, evaluate
from neurodraft.core.analysis.problems import find_problems
from neurodraft.core.exercise import Exercise
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.formats.tikz import tikz
from neurodraft.core.network import Scaling, bias_forms, edits, layer_edits
from neurodraft.core.network.layers import describe, parameter_counts
from neurodraft.core.network.layout import align, tidy
from neurodraft.core.network.parts import editing
from neurodraft.core.network.parts.geometry import middle, outline, shown_uses
from neurodraft.core.network.parts.importing import as_part
from neurodraft.core.network.parts.linking import follow_edit
from neurodraft.core.network.parts.ports import flattened
from neurodraft.core.network.parts.uses import children, nodes_in, ports, uses_by_part
from neurodraft.core.network.sharing import unshare
from neurodraft.core.teaching.building_rules import building_checks
from neurodraft.core.teaching.handout import hand_out
from neurodraft.core.teaching.task import task_of


def bits(count):
    return np.array(list(product([0, 1], repeat=count)))


def reopened(network):
    return loads(dumps(Project(network)).decode()).network


def edge_names(network):
    return set(zip(network.names(network.sources), network.names(network.targets), strict=True))


def test_a_full_adder_adds_with_the_parameters_of_one_half_adder():
    network = full_adder()
    assert (evaluate(network, bits(3)) @ [1, 2] == bits(3).sum(axis=1)).all()
    assert parameter_counts(network) == parameter_counts(plain_half_adder()) == (5, 2)
    assert describe(network) == "3 inputs, 2 parts, 2 outputs  ·  5 weights + 2 biases"


def test_parts_hold_parts_and_other_readers_need_not_know_them():
    network = ripple_adder(4)
    file = json.loads(dumps(Project(network)))
    for node in file["nodes"]:
        node.pop("member", None)
    for each in (network, reopened(network), loads(json.dumps(file)).network):
        assert (evaluate(each, bits(8)) @ 2 ** np.arange(5) == bits(8) @ np.tile([1, 2, 4, 8], 2)).all()
    assert {part: len(uses) for part, uses in uses_by_part(network).items()} == {
        "Full adder": 4,
        "Half adder": 8,
    }
    assert parameter_counts(network) == (5, 2)
    assert dumps(Project(reopened(network))) == dumps(Project(network))


def test_every_kind_of_edit_reaches_every_use():
    network = ripple_adder(2)
    uses = [f"fa{outer}.ha{inner}" for outer in (1, 2) for inner in (1, 2)]
    network = edited(network, edits.change_nodes, [network.index("fa2.ha1.sum")], activation="relu")
    network = edited(network, edits.set_weights, [edge(network, "fa1.ha2.a", "fa1.ha2.sum")], 3)
    network = edited(network, edits.remove, edges=[edge(network, "fa1.ha1.b", "fa1.ha1.carry")])
    network = edited(network, edits.rename, network.index("fa2.ha2.carry"), "both")
    network = edited(network, bias_forms.to_node, [network.index("fa1.ha1.sum")])
    network = edited(network, edits.set_biases, [network.index("fa2.ha2.b1")], 2)
    for use in uses:
        assert network.nodes[network.index(f"{use}.sum")].activation == "relu"
        assert network.weights[edge(network, f"{use}.a", f"{use}.sum")] == 3
        assert (f"{use}.b", f"{use}.both") not in edge_names(network)
        assert network.weights[edge(network, f"{use}.b1", f"{use}.sum")] == -0.5
        assert network.nodes[network.index(f"{use}.b1")].value == 2
    network = edited(network, edits.remove, [network.index("fa2.ha1.both")])
    assert not [node for node in network.nodes if node.name.endswith("both")]


def test_a_node_put_on_an_open_part_joins_every_use():
    network = editing.toggle_open(full_adder(), ("ha2",))
    spot = tuple(middle(outline(network, ("ha2",))))
    network = wired(edited(network, edits.add_node, "hidden", spot), ("ha2.a", "ha2.h1"))
    assert ("ha1.a", "ha1.h1") in edge_names(network)
    network = edited(network, edits.add_node, "input", spot)
    assert len(network.inputs) == 3 and len(ports(network, ("ha1",), "in")) == 3


def test_an_edge_into_the_inside_gets_a_port_in_every_use():
    network = wired(full_adder(), ("c", "ha1.carry"))
    assert {("c", "ha1.c"), ("ha1.c", "ha1.carry"), ("ha2.c", "ha2.carry")} <= edge_names(network)


def test_an_edge_between_two_uses_gets_an_out_port_and_an_in_port_in_each():
    network = reopened(wired(full_adder(), ("ha1.a", "ha2.carry")))
    for use in ("ha1",), ("ha2",):
        assert [len(ports(network, use, side)) for side in ("in", "out")] == [3, 3]
    assert evaluate(network, [[1, 0, 0]]).tolist() == [[0, 1]]


def test_a_free_copy_goes_its_own_way():
    network = ripple_adder(2)
    placed = editing.place(network, editing.template(network, ("fa1",)), (0, 2000), linked=False)
    for free, use in ((editing.unlink(network, ("fa2",)), "fa2"), (placed, "fa3")):
        assert {"Full adder 2", "Half adder 2"} < set(uses_by_part(free))
        free = edited(free, edits.set_weights, [edge(free, f"{use}.ha1.a", f"{use}.ha1.sum")], 7)
        assert (free.weights == 7).sum() == 2 and parameter_counts(free) == (10, 4)


def test_a_pasted_use_is_linked_only_while_it_is_the_same():
    network = full_adder()
    copy = reopened(edits.extract(network, nodes_in(network, ("ha1",))))
    assert list(map(len, uses_by_part(edited(network, edits.insert, copy)).values())) == [3]
    network = edited(network, edits.set_biases, [network.index("ha1.sum")], 5)
    pasted = edited(network, edits.insert, copy)
    assert uses_by_part(pasted)["Half adder 2"] == [("ha3",)]
    assert pasted.biases[pasted.index("ha3.sum")] == -0.5


def test_a_part_never_holds_itself():
    network = editing.toggle_open(ripple_adder(2), ("fa1",))
    network = editing.toggle_open(network, ("fa1", "ha1"))
    with pytest.raises(BadInput, match="would hold itself"):
        editing.place(network, editing.template(network, ("fa2",)), middle(outline(network, ("fa1", "ha1"))))


def test_ungrouping_gives_the_drawing_back():
    network = editing.ungroup(half_adder(), ("ha1",))
    assert not network.structure.has_parts and edge_names(network) == edge_names(plain_half_adder())
    assert (evaluate(network, bits(2)) == evaluate(plain_half_adder(), bits(2))).all()
    assert parameter_counts(editing.ungroup(full_adder(), ("ha2",)))[1] == 4


def test_rules_count_no_ports():
    network = editing.make_part(xor(), everything(xor()), "XOR")
    assert len(network.structure.hidden) == 5
    assert describe(flattened(network)) == describe(xor())


def test_tidy_keeps_boxes_apart_and_closing_puts_all_back():
    network = ripple_adder(4)
    opened = editing.toggle_open(editing.toggle_open(network, ("fa2",)), ("fa2", "ha1"))
    for each in (network, opened, tidy(opened)):
        boxes = [outline(each, path) for path in children(each, ())]
        assert all(left[1, 0] < right[0, 0] for left, right in pairwise(boxes))
    closed = editing.toggle_open(editing.toggle_open(opened, ("fa2", "ha1")), ("fa2",))
    assert closed.positions == pytest.approx(network.positions, abs=1e-6)


def outputs_of_part(network, rows):
    """Place `network` as a part, wire it to new inputs and outputs, and evaluate that."""
    inputs, outputs = network.names(network.inputs), network.names(network.outputs)
    outer = Network.of([Node(n, "input") for n in inputs] + [Node(n, "output") for n in outputs])
    outer = editing.place(outer, as_part(network, "Model"), (0, 0))
    outer = wired(outer, *((n, f"m1.{n}") for n in inputs), *((f"m1.{n}", n) for n in outputs))
    return evaluate(reopened(outer), rows)


@pytest.mark.parametrize("seed", range(6))
def test_a_saved_network_computes_the_same_as_a_part(seed):
    network = random_network(seed, outputs=3, activations=SMOOTH, output="softmax" if seed % 2 else None)
    ends = network.inputs if seed % 2 else [*network.inputs, *network.outputs]
    network = edits.change_nodes(network, ends, scaling=Scaling(3, 0.5))
    formula = ["x0 * x1", "sqrt(x0^2 + x1^2)", "sin(x2)", "x0 / (x1 + 9) - x2", "x1", "2"][seed]
    network = network.with_nodes(
        [*network.nodes, Node("f", "feature", formula=formula, scaling=Scaling(1, 2))]
    )
    network = edits.connect(network, [len(network.nodes) - 1], network.outputs[:1], 0.3)
    rows = np.random.default_rng(seed).uniform(2, 4, (9, 3))
    assert outputs_of_part(network, rows) == pytest.approx(evaluate(network, rows))


def test_a_network_with_parts_becomes_a_part_and_a_hard_feature_is_named():
    assert (outputs_of_part(full_adder(), bits(3)) == evaluate(full_adder(), bits(3))).all()
    network = build(
        ["a", "b", Node("f", "feature", formula="atan2(a, b)"), Node("y", "output")], [("f", "y", 1)]
    )
    with pytest.raises(BadInput, match="feature “f”"):
        as_part(network, "Angle")


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("ha2.sum", lambda node: node.update(activation="relu"), "differ in the node “ha2.sum”"),
        ("ha1.sum", lambda node: node["member"].pop("port"), "crosses the border"),
        ("ha1.sum", lambda node: node["member"].update(name="carry"), "is called “carry” too"),
        ("ha1.sum", lambda node: node["member"].update(uses=[]), "from 1 to 6 uses"),
        ("ha1.sum", lambda node: node["member"]["uses"][0].update(part="Other"), "the same way"),
        ("ha1.a", lambda node: node.update(bias=1), "an in port is"),
        ("a", lambda node: node.update(member={"uses": [{"name": "p", "part": "P"}], "name": "a"}), "inputs"),
    ],
)
def test_a_file_with_inconsistent_parts_is_refused_with_the_cause(name, change, message):
    file = json.loads(dumps(Project(full_adder())))
    change(next(node for node in file["nodes"] if node["name"] == name))
    with pytest.raises(BadInput, match=message):
        loads(json.dumps(file))


@pytest.mark.parametrize(
    "undo", [flattened, lambda network: editing.ungroup(network, children(network, ())[0])]
)
@pytest.mark.parametrize("activation", ["linear", "tanh"])
def test_taking_ports_out_keeps_the_edges_that_pass_the_part_by(undo, activation):
    nodes = ["x", Node("h", "hidden", activation=activation), Node("y", "output", activation="linear")]
    plain = build(nodes, [("x", "h", 1), ("h", "y", 1), ("x", "y", 3)])
    network = editing.make_part(plain, [plain.index("h")], "Part")
    assert evaluate(undo(network), [[2]]) == pytest.approx(evaluate(plain, [[2]]))


def test_deleting_one_half_in_one_use_and_the_other_half_in_another_deletes_the_part():
    network = full_adder()
    first, second = (nodes_in(network, (name,)) for name in ("ha1", "ha2"))
    result = edited(network, edits.remove, [*first[::2], *second[1::2]])
    assert "Half adder" not in uses_by_part(reopened(result))


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_leave_the_parts_consistent(seed):
    rng, network = random.Random(seed), random_network(seed, activations=["tanh", "step"], products=False)
    rows = np.random.default_rng(seed).normal(size=(5, 3))
    for step in range(25):
        paths, nodes = shown_uses(network), range(len(network.nodes))
        path, node, other = rng.choice(paths or [()]), rng.choice(nodes), rng.choice(nodes)
        group = [
            *rng.choices(list(nodes_in(network, path[:-1])), k=2),
            *nodes_in(network, path)[: 99 * bool(path)],
        ]
        regrouping = [(editing.make_part, np.unique(group), f"Part {step}")]
        regrouping += [
            (each, path) for each in (editing.ungroup, editing.unlink, editing.toggle_open) if path
        ]
        others = [
            (edits.connect, [node], [other]),
            (edits.remove, [], rng.sample(range(len(network.weights)), min(len(network.weights), 1))),
            (edits.remove, [each for each in network.structure.hidden if rng.random() < step / 40]),
            (edits.add_node, "hidden", network.nodes[node].position),
            (bias_forms.to_node, [node]),
            (layer_edits.duplicate, nodes_in(network, path) if path else network.structure.hidden[:1]),
            (layer_edits.duplicate, nodes_in(network, path) if path else network.structure.hidden[:1]),
        ]
        edit, *arguments = rng.choice(regrouping * 2 + others)
        try:
            result = edited(network, edit, *arguments)
        except BadInput:
            continue
        if edit.__module__ == editing.__name__:
            assert evaluate(result, rows) == pytest.approx(evaluate(network, rows))
        assert follow_edit(network, result) is result
        assert dumps(Project(reopened(result))) == dumps(Project(result))
        network = result


def test_an_exercise_counts_the_neurons_of_every_use_and_no_port():
    network = editing.make_part(xor(), everything(xor()), "XOR")
    teacher = Project(xor()).with_targets([[0], [1], [1], [0]])
    rules = Exercise(most_hidden=2, most_layers=1, most_edges=6, activations=("step",))
    task = task_of(hand_out(teacher, rules))
    assert not any(check.problem for check in building_checks(task, network))
    twice = editing.place(network, editing.template(network, ("x1",)), (0, 900))
    assert "It has 5 hidden neurons" in next(building_checks(task, twice)).problem


def test_problems_leave_ports_alone_and_name_a_use_that_is_not_wired():
    network = ripple_adder(2)
    assert not find_problems(Project(network)).problems
    spare = editing.place(network, editing.template(network, ("fa1",)), (0, 2000))
    (problem,) = find_problems(Project(spare)).problems
    assert problem.nodes == tuple(nodes_in(spare, ("fa3",)))
    assert dumps(problem.fixes["Remove"](Project(spare))) == dumps(Project(network))


def test_aligning_moves_a_part_as_a_whole():
    network = full_adder()
    moves = align(network, everything(network), 0).positions - network.positions
    assert np.ptp(moves[nodes_in(network, ("ha2",))], axis=0) == pytest.approx([0, 0]) and moves.any()


def test_tikz_draws_boxes_and_only_their_ports():
    text = tikz(Project(ripple_adder(2))).decode()
    assert text.count("{Full adder}") == 2 and text.count("circle") == 10 and "[hidden]" not in text


def test_an_unlocked_wire_stays_so_and_a_linked_weight_cannot_stop_being_shared():
    network = full_adder()
    wire = edge(network, "ha2.sum", "sum")
    assert not reopened(edited(network, edits.lock_edges, [wire], False)).locked[wire]
    with pytest.raises(BadInput, match="free copy"):
        edited(network, unshare, [], [edge(network, "ha1.a", "ha1.sum")])


def test_closing_a_use_gives_its_order_of_ports_to_the_others():
    network = editing.toggle_open(full_adder(), ("ha1",))
    port = network.index("ha1.a")
    network = edits.move(network, [port], network.positions[[port]] + np.array([0, 500]))
    network = editing.toggle_open(network, ("ha1",))
    assert network.names(ports(network, ("ha2",), "in")) == ["ha2.b", "ha2.a"]
