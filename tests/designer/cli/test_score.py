"""The `score` command."""

import json
from pathlib import Path

import pytest
from networks import build

from neurodraft.core import Node, Project, save


@pytest.fixture(autouse=True)
def gate(cli):
    save(Project(build(["x", Node("y", "output", "step", bias=-2.5)], [("x", "y", 1)])), "net.ndraft")


def test_every_row_is_scored(cli):
    Path("rows.csv").write_text("x,y\n1,0\n2,0\n3,0\n4,1\n5,1\n")
    assert json.loads(cli("score", "net.ndraft", "rows.csv", "--json").out) == {
        "rows": 5,
        "loss": 0.1,
        "accuracy": 0.8,
        "baseline": 0.6,
        "precision": {"0": 1, "1": 2 / 3},
        "recall": {"0": 2 / 3, "1": 1},
    }
    assert "accuracy 80% baseline 60%" in " ".join(cli("score", "net.ndraft", "rows.csv").out.split())


@pytest.mark.parametrize("text", ["x\n1\n2\n", "x,y\n1,\n2,\n", "x,y\n"])
def test_rows_without_targets_are_refused(cli, text):
    Path("rows.csv").write_text(text)
    assert not cli("score", "net.ndraft", "rows.csv", status=2).out


def test_learnt_rows_are_pointed_out(cli):
    for name, first in (("old.csv", 0), ("new.csv", 100)):
        Path(name).write_text("x,y\n" + "".join(f"{n},{n * n % 17}.5\n" for n in range(first, first + 60)))
    cli("new", "--data", "old.csv", "-o", "net.ndraft")
    cli("train", "net.ndraft", "old.csv", "-o", "net.ndraft", "--epochs", 1)
    assert "learnt 48 of these 60 rows" in cli("score", "net.ndraft", "old.csv").err
    assert not cli("score", "net.ndraft", "new.csv").err
