"""Sequences and recurrent networks from the shell."""

import json
from pathlib import Path

import pytest

from neurodraft.core import load

SERIES = "day;Heat\n" + "".join(f"{t % 28 + 1}.{t // 28 + 1}.2020;{t % 9},5\n" for t in range(104))


def test_windows_keep_their_last_rows_for_testing_through_a_csv_file(cli):
    Path("heat.csv").write_text(SERIES, "utf-8")
    cli("generate", "windows", "--from", "heat.csv", "--column", "heat", "--steps", "4", "-o", "w.csv")
    assert Path("w.csv").read_text("utf-8").splitlines()[1] == "0.5,1.5,2.5,3.5,4.5"
    assert "4 steps" in cli("new", "--data", "w.csv", "--recurrent", "-o", "net.ndraft").out
    cli("train", "net.ndraft", "w.csv", "--epochs", "2", "--l2", "0", "-o", "net.ndraft")
    assert load("net.ndraft").samples().test.tolist() == [False] * 80 + [True] * 20


def test_generated_parity_is_learnt(cli):
    cli("generate", "running-parity", "--steps", "3", "-o", "p.csv")
    targets = [word for step in "123" for word in ("--target", f"y({step})")]
    cli("new", "--data", "p.csv", *targets, "--recurrent", "-o", "net.ndraft")
    assert json.loads(cli("solve", "net.ndraft", "p.csv", "-o", "net.ndraft", "--json").out)["accuracy"] == 1


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("generate windows -o w.csv", "--from"),
        ("generate windows --from heat.csv -o heat.csv", "replace the table"),
        ("generate windows --from heat.csv --steps 500 -o w.csv", "from 2 to 100"),
        ("generate echo --from heat.csv -o w.csv", "for windows"),
        ("new --data heat.csv --recurrent -o net.ndraft", "named after their steps"),
    ],
)
def test_bad_requests_are_explained(cli, command, words):
    Path("heat.csv").write_text(SERIES, "utf-8")
    assert words in cli(*command.split(), status=2).err
