import numpy as np
import pytest

from neurodraft.core import BadInput, Project
from neurodraft.core.building import project_for_data
from neurodraft.core.data.binding import bind, describe_pairing
from neurodraft.core.data.roles import choose
from neurodraft.core.data.samples import node_matrix, samples
from neurodraft.core.data.tables import read_text
from neurodraft.core.network.edits import add_node
from neurodraft.core.network.layers import layered

SITES = "size,site,kind\n1,north,a\n2,south,b\n3,north,c\n"


def bound(text, sizes=(2, 1), targets=(), **options):
    data = choose(read_text(text), targets, default_target=False)
    network, _ = bind(layered(sizes), data, **options)
    return [network.nodes[index].column for index in [*network.inputs, *network.outputs]]


@pytest.mark.parametrize(
    "text, options, columns",
    [
        ("Y ,note,X2,x1\n1,a,2,3\n", {}, ["x1", "X2", "Y"]),
        ("a,b,c\n1,2,3\n", {}, ["a", "b", "c"]),
        ("y,a,b\n1,2,3\n", {}, ["a", "b", "y"]),
        ("x,y,class\n1,2,3\n", {"targets": ["class"]}, ["x", "y", "class"]),
        ("x,y,class\n1,2,3\n", {"targets": ["y"]}, ["x", "class", "y"]),
        ("x,y,class\n1,2,3\n", {"lenient": True}, ["x", "y", "class"]),
        ("x,y,class\n1,2,3\n", {"targets": ["class"], "outputs": False}, ["x", "y", None]),
        ("x,y\n1,2\n", {"outputs": False}, ["x", "y", None]),
        ("a,y,b\n1,2,3\n", {}, ["a", "b", "y"]),
        ("a,b,y\n1,2,3\n", {"targets": ["1"]}, ["b", "y", "a"]),
        ("x2,x1,note,out\n1,2,a,3\n", {}, ["x1", "x2", "out"]),
        ("1,2,3\n", {}, ["column 1", "column 2", "column 3"]),
        ("a,b\n1,2\n", {"outputs": False}, ["a", "b", None]),
        ("a,b,c\n1,2,3\n", {"outputs": False}, ["a", "b", None]),
        ("b,x1,c\n1,2,3\n", {"lenient": True}, ["b", "x1", "c"]),
        ("a,b,s,c\n0,0,0,0\n1,1,0,1\n", {"sizes": (2, 2)}, ["a", "b", "s", "c"]),
        ("a,b,c\n0,0,3\n1,1,5\n", {"sizes": (2, 2)}, ["a", "b", "c", "c"]),
    ],
)
def test_matching(text, options, columns):
    assert bound(text, **options) == columns


@pytest.mark.parametrize(
    "text, options, cause",
    [
        ("x1,b,y\n1,2,3\n", {}, "no column for “x2”.*“x1”, “b”, “y”"),
        ("a,b,c,d\n1,2,3,4\n", {}, "2 input columns.*leaves 3"),
        ("x,y,class\n1,2,3\n", {}, "coordinates. Choose the target: “class”"),
        ("x,y,class\n1,2,3\n", {"outputs": False}, "coordinates"),
        ("x1,x2\n1,2\n", {}, "no column left"),
        ("x1,x2,y1,z\n1,2,3,4\n", {"sizes": (2, 2)}, "no column for “y2”"),
        ("a,b,c\n1,2,p\n1,2,q\n1,2,r\n", {}, "3 classes"),
        ("a,b,c,d\n1,2,3,4\n", {"targets": ["c", "d"]}, "1 output column"),
    ],
)
def test_mismatches(text, options, cause):
    with pytest.raises(BadInput, match=cause):
        bound(text, **options)


def test_a_drawn_network_takes_categories_and_classes_in_order():
    used = samples(*bind(layered([3, 3]), read_text(SITES)))
    assert used.inputs.tolist() == [[1, 1, 0], [2, 0, 1], [3, 1, 0]]
    assert used.targets.tolist() == np.eye(3).tolist()


def test_true_and_false_are_on_and_off():
    used = samples(*bind(layered([2, 1]), read_text("a,b,c\nTRUE,TRUE,no\nFALSE,TRUE,yes\n")))
    assert (used.inputs.tolist(), used.targets.tolist()) == ([[1, 1], [0, 1]], [[0], [1]])


@pytest.mark.parametrize(
    "text",
    ["site,size\nsouth,7\n", "7,south\n", "7,south,b\n", "size,site=north,site=south\n7,0,1\n", "7,0,1\n"],
)
def test_a_built_network_finds_its_columns_again(text):
    network, data = bind(project_for_data(read_text(SITES)).network, read_text(text), outputs=False)
    assert node_matrix(network, network.inputs, data).tolist() == [[7, 0, 1]]


def test_a_headerless_file_without_the_ignored_column_goes_by_position():
    network = project_for_data(choose(read_text("9,1,2,0\n8,3,4,1\n"), ignore=["1"])).network
    assert samples(*bind(network, read_text("5,6,1\n"))).inputs.tolist() == [[5, 6]]


@pytest.mark.parametrize("task, kinds", [("classes", 12), ("numbers", 4)])
def test_the_split_stays_when_the_task_is_not_repeated(task, kinds):
    data = read_text("a,grade\n" + "".join(f"{n},{n % kinds}\n" for n in range(120)))
    project = project_for_data(choose(data, task=task), test_share=0.2)
    again = samples(*bind(project.network, data), 0.2)
    assert again.test.tolist() == project.samples().test.tolist()


@pytest.mark.parametrize("classes", ["a b c", "0 1 2", "a b a"])
def test_a_network_drawn_over_data_adopts_its_columns(classes):
    labels = classes.split() * 2
    project = Project(data=choose(read_text("p,q,k\n" + "".join(f"1,2,{k}\n" for k in labels))))
    for kind in ["input", "input"] + ["output"] * len(set(labels)):
        project = project.with_network(add_node(project.network, kind, (0, 0)))
    used = project.samples()
    assert used.inputs[0].tolist() == [1, 2]
    assert used.targets.tolist() == [[k == c for c in sorted(set(labels))] for k in labels]


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"targets": ["z"]}, "no column “z”"),
        ({"targets": ["1"], "ignore": ["size"]}, "both"),
        ({"ignore": ["1", "2", "3"]}, "Every column"),
        ({"task": "numbers"}, "holds text"),
    ],
)
def test_bad_roles(options, cause):
    with pytest.raises(BadInput, match=cause):
        choose(read_text(SITES), **options)


def test_a_network_built_for_named_columns_refuses_other_names():
    network = project_for_data(read_text("height,weight,y\n150,50,0\n190,95,1\n")).network
    for outputs in (False, True):
        with pytest.raises(BadInput, match=r"“height”, “weight”.*“weight_kg”, “height_cm”"):
            bind(network, read_text("weight_kg,height_cm,y\n50,150,0\n"), outputs=outputs)


def test_inputs_go_by_position_past_a_row_counter_and_say_so():
    drawn = layered([2, 1])
    data = read_text("id,p,q,out\n" + "".join(f"{n},{n % 7},{n % 5},{n % 2}\n" for n in range(1, 31)))
    network, _ = bind(drawn, data)
    assert "“x1” reads “p”, “x2” reads “q”" in describe_pairing(drawn, network)[0]
    assert describe_pairing(network, bind(network, data)[0]) == []


def test_a_node_that_needs_numbers_reads_categories_that_are_numbers():
    text = "@relation r\n@attribute a {2,10}\n@attribute y numeric\n@data\n10,0.5\n2,1.5\n"
    assert samples(*bind(layered([1, 1]), read_text(text))).inputs.tolist() == [[10], [2]]
    with pytest.raises(BadInput, match=r"“x1” needs numbers.*“red”"):
        samples(*bind(layered([1, 1]), read_text("a,y\nred,1\nblue,0\n")))
