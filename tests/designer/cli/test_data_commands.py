"""The commands eval, data and new."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest

from neurodraft.core import Network, Node, Project, evaluate, load, save

PETS = "kind,mass,site\ncat,4,in\ndog,30,out\ncat,NA,in\nbird,0.5,out\n"


@pytest.fixture(autouse=True)
def files(cli):
    Path("pets.csv").write_text(PETS)
    nodes = [Node("a", "input"), Node("y", "output", "sign", bias=-0.5)]
    save(Project(Network.of(nodes, [0], [1])), "gate.ndraft")


def test_data(cli):
    assert json.loads(cli("data", "pets.csv", "--target", "1", "--json").out) == {
        "rows": 4,
        "skipped": 0,
        "inputs": ["mass", "site"],
        "targets": ["kind"],
        "classes": {"bird": 1, "cat": 2, "dog": 1},
        "types": {"mass": "number", "site": "category"},
        "ignored": {},
    }
    assert "skipped for lack of a target or of inputs: line 4" in cli("data", "pets.csv", "--target", "2").out


def test_reading_options(cli):
    Path("t.csv").write_bytes(
        "Заголовок;2;3\nдень;км;y\n01/02/2024;1.200;1\n03/04/2024;950;0\n".encode("cp1251")
    )
    options = ["--encoding", "cp1251", "--header", "2", "--decimal", "comma", "--dates", "dmy"]
    assert "dates from 2024-02-01 to 2024-04-03" in cli("data", "t.csv", *options).out
    assert "numbers from 950 to 1200" in cli("data", "t.csv", *options).out
    got = json.loads(cli("data", "t.csv", *options, "--as", "км=category", "--ignore", "1", "--json").out)
    assert (got["types"], list(got["ignored"])) == ({"км": "category"}, ["день"])


def test_eval_keeps_the_line_of_a_missing_input(cli):
    Path("in.csv").write_text("a\n0\n?\n1\n")
    assert cli("eval", "gate.ndraft", "in.csv").out == 'y\n-1\n""\n1\n'
    assert cli("eval", "gate.ndraft", "in.csv", "--all", "--classes").out == "a,y,class\n0,-1,-1\n,,\n1,1,1\n"


@pytest.mark.parametrize("activation, off", [("step", "0"), ("sigmoid", "0"), ("tanh", "-1")])
def test_the_classes_of_a_drawn_network(cli, activation, off):
    nodes = [Node("a", "input"), Node("y", "output", activation)]
    save(Project(Network.of(nodes, [0], [1])), "n.ndraft")
    Path("in.csv").write_text("-2\n2\n")
    lines = cli("eval", "n.ndraft", "in.csv", "--classes").out.splitlines()
    assert [line.split(",")[1] for line in lines] == ["class", off, "1"]


def test_new_for_data_and_its_classes(cli):
    cli("new", "--data", "pets.csv", "--target", "kind", "--hidden", "3", "-o", "n.ndraft")
    header, first, *_ = cli("eval", "n.ndraft", "pets.csv", "--classes").out.splitlines()
    values = evaluate(load("n.ndraft").network, [[4, 1, 0]])[0]
    assert header == "bird,cat,dog,class"
    assert list(map(float, first.split(",")[:3])) == pytest.approx(values, abs=1e-15)
    assert first.split(",")[3] == header.split(",")[values.argmax()]


def test_numbers_have_no_classes(cli):
    cli("new", "--data", "pets.csv", "--target", "mass", "-o", "n.ndraft")
    assert "numbers" in cli("eval", "n.ndraft", "pets.csv", "--classes", status=2).err


def test_new_of_a_size(cli):
    for name in "ab":
        assert "2-4-3-1" in cli("new", "--inputs", 2, "--outputs", 1, "--hidden", "4,3", "-o", name).out
    assert Path("a").read_bytes() == Path("b").read_bytes()


@pytest.mark.parametrize(
    "words, cause",
    [
        ("", "--inputs"),
        ("--inputs 0 --outputs 1", "at least 1"),
        ("--inputs 20000 --outputs 1", "20,000"),
        ("--inputs 2 --outputs 1 --hidden 4,0", "at least one"),
        ("--inputs 2 --outputs 1 --hidden many", "layer sizes"),
        ("--inputs 2 --outputs 1 --activation tahn", "“tanh”"),
        ("--inputs 2 --outputs 1 --seed -1", "seed"),
        ("--inputs 2 --outputs 1 --test-share 0.2", "--data"),
        ("--data pets.csv --inputs 2", "--inputs"),
        ("--data pets.csv --test-share 20", "test share"),
        ("--data pets.csv --ignore 1 --ignore 2", "input"),
        ("--data absent.csv", "absent.csv"),
        ("--data pets.csv", "over the data file"),
    ],
)
def test_new_refuses_and_writes_nothing(cli, words, cause):
    output = "pets.csv" if "over" in cause else "n.ndraft"
    assert cause in cli("new", "-o", output, *words.split(), status=2).err
    assert Path("pets.csv").read_text() == PETS and not Path("n.ndraft").exists()


def test_eval_keeps_the_files_cells_as_typed_and_answers_every_row(cli):
    cli("new", "--data", "pets.csv", "--target", "kind", "-o", "n.ndraft")
    rows = [
        ["key", "SITE", "class", "mass", "junk"],
        ["00123", "in", "=1+1", "4.50", "1"],
        ["9007199254740993", "barn", 'a, "b"\nc', "1e1", "2"],
        ["+44", "", "", "NA", "three"],
    ]
    with Path("new.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    done = cli("eval", "n.ndraft", "new.csv", "--keep", "--classes")
    header, *lines = csv.reader(done.out.splitlines(keepends=True))
    assert header == [*rows[0], "bird", "cat", "dog", "predicted class"]
    assert [line[:5] for line in lines] == rows[1:]
    expected = evaluate(load("n.ndraft").network, [[4.5, 1, 0], [10, np.nan, np.nan], [np.nan] * 3])
    assert np.array([line[5:8] for line in lines], float) == pytest.approx(expected)
    assert "Filled 3 gaps" in done.err and "“barn”" in done.err


@pytest.mark.parametrize("rows, words, held_out", [(49, [], 0), (50, [], 10), (50, ["--test-share", 0], 0)])
def test_new_holds_out_a_fifth_from_50_rows(cli, rows, words, held_out):
    Path("d.csv").write_text("a,y\n" + "".join(f"{n * n}.5,{n}.25\n" for n in range(rows)))
    cli("new", "--data", "d.csv", *words, "-o", "n.ndraft")
    assert load("n.ndraft").samples().test.sum() == held_out


def test_train_never_tests_on_rows_that_it_has_learnt(cli):
    Path("d.csv").write_text("a,y\n" + "".join(f"{n * n}.5,{n % 7}.25\n" for n in range(50)))
    cli("new", "--data", "d.csv", "--test-share", 0, "-o", "n.ndraft")
    train = "train", "n.ndraft", "d.csv", "-o", "n.ndraft", "--epochs", 1, "--json"
    cli(*train)
    again = cli(*train, "--test-share", 0.2)
    assert "test_loss" not in json.loads(again.out) and "no test score" in again.err
    assert "test_loss" in json.loads(cli(*train, "--start", "xavier").out)
