import json
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from networks import random_network, xor

from neurodraft.core import BadInput, Project, evaluate, load, save
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.network import edits
from neurodraft.core.text import csv_text, parse_number, short
from neurodraft.core.training.run import train
from neurodraft.resources import FOLDER

XOR = dumps(Project(xor()).with_targets([0, 1, 1, 0])).decode()
finite = st.floats(allow_nan=False, allow_infinity=False)


@given(st.integers(0, 10**6), finite, st.text(min_size=1).filter(str.strip))
def test_a_save_keeps_every_bit_and_the_order(seed, weight, name):
    network = edits.rename(edits.set_weights(random_network(seed), [0], weight), 0, name + "!")
    back = loads(dumps(Project(network)).decode()).network
    assert back.weights.tobytes() == network.weights.tobytes()
    assert [node.but(id=0) for node in back.nodes] == [node.but(id=0) for node in network.nodes]
    for array in ("sources", "targets", "locked"):
        assert np.array_equal(getattr(back, array), getattr(network, array))


def test_one_node_or_edge_to_a_line():
    network = edits.rename(xor(), 0, 'a"}, {"name"')
    lines = [line for line in dumps(Project(network)).decode().splitlines() if line.startswith("    ")]
    assert len([json.loads(line.rstrip(",")) for line in lines]) == 5 + 6


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_again_by_notepad(tmp_path, encoding):
    (tmp_path / "n.ndraft").write_bytes(XOR.replace("x1", "Größe").replace("\n", "\r\n").encode(encoding))
    assert load(tmp_path / "n.ndraft").network.nodes[0].name == "Größe"


def test_nodes_without_positions_are_laid_out_clear_of_the_others():
    file = json.loads(XOR)
    del file["nodes"][2]["position"]
    file["nodes"][0]["position"] = [320, -120]
    positions = loads(json.dumps(file)).network.positions.tolist()
    assert positions[0] == [320, -120]
    assert len({tuple(position) for position in positions}) == 5


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('"bias": -1.5', '"bais": -1.5', "Unknown key `bais`, at node 4"),
        ('"weight": -1.0', '"weight": "heavy"', "at edge 6, weight"),
        ('"weight": -1.0', '"weight": 1e999', "at edge 6, weight"),
        ('"weight": -1.0', '"weight": NaN', "line 17"),
        ('"from": "x1"', '"from": "x11"', "Edge 1: .* Did you mean “x1”"),
        ('"from": "x1", "to": "or"', '"from": "y", "to": "or"', "cycle: .*“y”"),
        ('"from": "x1", "to": "or"', '"from": "x2", "to": "or"', "twice"),
        ('"to": "or"', '"to": "x2"', "an input"),
        ('"name": "x2"', '"name": "x1"', "Two nodes"),
        ('"activation": "step"', '"activation": "softmax"', "outputs only"),
        ('"activation": "step", ', "", "needs an .activation"),
        ('"version": 2', '"version": 3, "new": 1', "newer"),
        ('"version": 2', '"version": 1.0', "Expected a whole number, got a number with a point, at version"),
        ("{", "a\n\x1b", "starts with “a↵␛"),
        ('"neurodraft"', '"other"', "not a Neurodraft project"),
        (XOR, '{"name": "a package", "version": "1.0.0"}', "not a Neurodraft project"),
        *(
            ('"edges"', f'"data": {{"columns": [{{"name": "a", "values": {values}}}]}}, "edges"', message)
            for values, message in [
                ('[1, null, "2"]', "mixes numbers and text, at data, column 1, value 3"),
                ("[1, true]", "Expected a number or text, got true or false, at data, column 1, value 2"),
            ]
        ),
        ('"edges"', '"deep": ' + "[" * 100_000, "nested|damaged"),
        (XOR[300:], "", "cut short"),
        (XOR, "", "empty"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_file_is_refused_with_the_cause_and_the_place(old, new, message):
    with pytest.raises(BadInput, match=message):
        loads(XOR.replace(old, new, 1))


def mutated(text, rng):
    pieces = [
        "null",
        "-1",
        "0",
        "1e308",
        '""',
        "[]",
        "{}",
        "true",
        '"x1"',
        '"bias"',
        "[1, 2]",
        "9" * 30,
        "\\ud800",
    ]
    for _ in range(rng.randint(1, 3)):
        start = rng.choice([i for i, letter in enumerate(text) if letter in ":[,"] or [0]) + 1
        stop = next((i for i in range(start, len(text)) if text[i] in ",]}"), start)
        text = (
            text[:start]
            + rng.choice(pieces)
            + text[stop if rng.random() < 0.9 else start + rng.randint(0, 40) :]
        )
    return text


def test_a_mangled_file_opens_whole_or_is_refused():
    rng, opened = random.Random(0), 0
    for _ in range(1_500):
        try:
            project = loads(mutated(XOR, rng))
        except BadInput:
            continue
        opened += 1
        assert dumps(loads(dumps(project).decode())) == dumps(project)
    assert opened > 20


@pytest.mark.parametrize("path", sorted((FOLDER / "examples").glob("*_Learn_*")), ids=lambda path: path.stem)
def test_the_examples_that_learn_start_untrained_and_end_well(path, tmp_path):
    project = load(path)
    before, after = (train(project.but(training=project.training.but(epochs=n))).score for n in (1, None))
    assert after.loss < before.loss / 4 and (after.test_accuracy or 1) >= 0.95
    save(project, tmp_path / "again.ndraft")
    assert (tmp_path / "again.ndraft").read_bytes() == path.read_text("utf-8").encode()


@pytest.mark.parametrize("path", sorted((FOLDER / "examples").glob("0*")), ids=lambda path: path.stem)
def test_every_finished_example_has_every_row_right(path, tmp_path):
    project = load(path)
    samples = project.samples()
    assert (
        samples.reading(project.network)
        .right(evaluate(project.network, samples.inputs), samples.targets)
        .all()
    )
    save(project, tmp_path / "again.ndraft")
    assert (tmp_path / "again.ndraft").read_bytes() == path.read_text(
        "utf-8"
    ).encode()  # a checkout may have CRLF


@pytest.mark.parametrize(
    "text, value", [("0.5", 0.5), ("0,5", 0.5), ("−1", -1), ("1e-3", 0.001), ("1/3", 1 / 3), (" - .5 ", -0.5)]
)
def test_numbers_as_people_type_them(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "abc", "1/0", "nan", "inf", "1e999", "1,2,3", "1_000", "--1", "1 2"])
def test_what_is_not_a_number(text):
    with pytest.raises(BadInput):
        parse_number(text)


@given(finite)
def test_a_shown_number_can_be_typed_back(value):
    if abs(value) < 1e308:
        assert parse_number(short(value)) == pytest.approx(value, rel=0.006, abs=1e-320)


@given(st.text("0123456789.,-−e/ +x", max_size=8))
def test_any_typing_is_a_finite_number_or_refused(text):
    try:
        value = parse_number(text)
    except BadInput:
        return
    assert np.isfinite(value)


def test_text_in_csv_is_never_a_formula():
    assert csv_text([["a\r=1+1", "b\r\n"], [1]]) == '"a\r=1+1","b\r\n"\n1\n'
    assert csv_text([["=1+1", "-1", "@a", -2.0, None, "a,b"]]) == "'=1+1,-1,'@a,-2,,\"a,b\"\n"
