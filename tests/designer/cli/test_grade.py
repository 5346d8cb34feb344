import csv
import io
import itertools
import os
import random
import sys
import time
from pathlib import Path

import pytest
from networks import xor

from neurodraft.core import Project, evaluate, load, save
from neurodraft.core.building import project_for_data
from neurodraft.core.data.tables import read_table
from neurodraft.core.exercise import Exercise
from neurodraft.core.formats.project_file import dumps
from neurodraft.core.network import Scaling, edits
from neurodraft.core.network.layers import layered
from neurodraft.core.teaching import grading
from neurodraft.core.teaching.handout import hand_out
from neurodraft.core.training.solving import solve

OWN = Project(xor()).with_targets([0, 1, 1, 0])


@pytest.fixture
def marks(cli):
    save(hand_out(OWN, Exercise("XOR", most_hidden=2)), "task.ndraft")
    save(OWN, "right.ndraft")
    return lambda *words: list(csv.DictReader(io.StringIO(cli("grade", *words).out)))


def test_a_submissions_own_data_and_rules_are_ignored(marks):
    gate = Project(edits.set_weights(xor(), [5], [0])).with_targets([0, 1, 1, 1])
    save(hand_out(gate, Exercise(least_right=0.1), "same"), "=1+1.ndraft")
    right, wrong = marks("task.ndraft", "right.ndraft", "=1+1.ndraft")
    assert list(right.values()) == ["right.ndraft", "yes", "4", "4", "", "0", "2", "9"]
    assert list(wrong.values()) == [
        "'=1+1.ndraft",
        "no",
        "3",
        "4",
        "3 of 4 rows are right (wrong: row 4).",
        "0.25",
        "2",
        "9",
    ]
    assert "limit is 1" in marks("task.ndraft", "right.ndraft", "--max-hidden", 1)[0]["problem"]


def test_each_bad_file_fails_alone(marks):
    Path("essay.ndraft").write_text("Dear teacher")
    with Path("huge.ndraft").open("wb") as file:
        file.truncate(150_000_000)
    Path("folder").mkdir()
    save(Project(layered([5, 1])), "other.ndraft")
    save(Project(), "blank.ndraft")
    reasons = {"essay.ndraft": "not a Neurodraft", "huge.ndraft": "limit", "folder": "folder"}
    reasons |= {"other.ndraft": "5 inputs", "blank.ndraft": "0 inputs", "lost.ndraft": "cannot be read"}
    if hasattr(os, "mkfifo"):
        os.mkfifo("pipe.ndraft")
        reasons["pipe.ndraft"] = "not a file"
    *bad, good = marks("task.ndraft", *reasons, "right.ndraft")
    assert good["passed"] == "yes"
    for row, reason in zip(bad, reasons.values(), strict=True):
        assert row["passed"] == "no" and reason in row["problem"]


def test_a_slow_file_fails_alone(marks, monkeypatch):
    Path("long.csv").write_text("x1,x2,y\n" + "0,0,0\n0,1,1\n1,0,1\n1,1,0\n" * 1_000)
    save(Project(layered([2, 200, 200, 1])), "slow.ndraft")
    monkeypatch.setattr(grading, "thread_time", itertools.count(step=5).__next__)
    slow, right = marks("long.csv", "slow.ndraft", "right.ndraft")
    assert "too slow" in slow["problem"] and right["passed"] == "yes"


def test_damaged_files_get_a_mark_or_a_plain_reason(marks):
    rng, whole = random.Random(0), dumps(hand_out(OWN, Exercise("XOR", most_hidden=2), "same"))
    Path("class").mkdir()
    for number in range(300):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] = rng.choice(b'0123456789-"e{x \xff')
        Path(f"class/{number}.ndraft").write_bytes(damaged)
    rows = marks("task.ndraft", "class")
    assert len(rows) == 300 and {row["passed"] for row in rows} == {"yes", "no"}
    assert all((row["passed"] == "no") == bool(row["problem"]) for row in rows)
    assert not any("Marking it failed" in row["problem"] for row in rows)


def test_a_task_that_cannot_mark_is_refused(marks, cli):
    Path("line.csv").write_text("a,b,y\n0,0,0.1\n0,1,1\n1,0,0.9\n1,1,0")
    assert "limit on the loss" in cli("grade", "line.csv", "right.ndraft", status=2).err
    assert marks("line.csv", "right.ndraft", "--max-loss", 0.005)[0]["passed"] == "yes"
    assert marks("line.csv", "right.ndraft", "--max-loss", 0.004)[0]["passed"] == "no"
    save(Project(xor()), "bare.ndraft")
    assert "no data" in cli("grade", "bare.ndraft", "right.ndraft", status=2).err
    assert "hidden neurons" in cli("grade", "task.ndraft", "right.ndraft", "--max-hidden", -1, status=2).err


def test_a_pause_is_not_slowness(marks, monkeypatch):
    Path("long.csv").write_text("x1,x2,y\n" + "0,0,0\n0,1,1\n1,0,1\n1,1,0\n" * 1_000)
    save(Project(layered([2, 200, 200, 1])), "large.ndraft")
    (unpaused,) = grading.grade(task := grading.read_task("long.csv"), ["large.ndraft"])
    monkeypatch.setattr(grading, "MAX_SECONDS", 1.0)
    assert grading.grade(task, ["large.ndraft"], lambda _: time.sleep(0.3)) == [unpaused]


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs an administrator there")
def test_all_that_was_handed_in_is_listed(marks):
    for folder in ("class/empty", "class/ann", "class/.git"):
        Path(folder).mkdir(parents=True)
    for name in ("ann/work.ndraft", "bob.ndraft.txt", "task.ndraft"):
        save(OWN, f"class/{name}")
    for name in ("cy.zip", "._cy.ndraft", "Thumbs.db", ".git/HEAD"):
        Path("class", name).write_bytes(b"PK")
    Path("class/loop.ndraft").symlink_to("loop.ndraft")
    Path("class/up").symlink_to("..")
    rows = marks("class/task.ndraft", "class")
    assert {Path(row["file"]).name: row["problem"][:17] for row in rows} == {
        "work.ndraft": "",
        "bob.ndraft.txt": "",
        "cy.zip": "It was not marked",
        "empty": "It is a folder th",
        "loop.ndraft": "It cannot be read",
        "up": "It is a folder th",
    }


@pytest.mark.parametrize("scaling", [Scaling(100, 1), Scaling(-100, 1), Scaling(0.6, 0.1), Scaling(0, 0.01)])
def test_scaling_an_output_does_not_move_its_threshold(marks, scaling):
    save(Project(edits.change_nodes(xor(), [4], scaling=scaling)), "scaled.ndraft")
    (row,) = marks("task.ndraft", "scaled.ndraft")
    assert (row["passed"], row["correct"]) == ("no", "2")


def diagonal(path, rows, header="a,b,side", line="{},{},{}"):
    Path(path).write_text(
        "\n".join([header, *(line.format(a, b, "up" if b > a else "down") for a, b in rows)])
    )


def test_private_rows_catch_a_network_that_only_fits_the_visible_ones(marks, cli):
    diagonal("seen.csv", [(0, 2), (1, 3), (2, 0), (3, 1)])
    teacher = project_for_data(read_table("seen.csv"), [])
    save(hand_out(teacher, Exercise("Sides", most_hidden=0)), "sides.ndraft")
    for name, weights in (("sound", [-9, 9]), ("lucky", [0, 9])):
        save(teacher.with_network(teacher.network.with_parameters(weights)), f"{name}.ndraft")
    save(solve(project_for_data(read_table("seen.csv"), [2])).project, "big.ndraft")
    files = "sides.ndraft", "sound.ndraft", "lucky.ndraft", "big.ndraft"
    assert [row["passed"] for row in marks(*files)] == ["yes", "yes", "no"]

    private = [(5, 4), (-2, -1), (7, 9)]
    diagonal("private.csv", private)
    sound, lucky, big = found = marks(*files, "--data", "private.csv")
    assert [(row["passed"], row["correct"], row["total"]) for row in (sound, lucky)] == [
        ("yes", "3", "3"),
        ("no", "1", "3"),
    ]
    assert "hidden" in big["problem"] and (big["hidden"], big["parameters"]) == ("2", "9")
    outputs = evaluate(load("lucky.ndraft").network, private)[:, 0]
    assert float(lucky["loss"]) == pytest.approx(((outputs - [0, 1, 1]) ** 2).mean())

    diagonal("private.csv", private, "Note;SIDE;B;A", "x;{2};{1};{0}")
    assert marks(*files, "--data", "private.csv") == found
    diagonal("private.csv", private, "p,q,r")
    assert marks(*files, "--data", "private.csv") == found
    diagonal("private.csv", private[1:])  # one class alone
    assert [row["correct"] for row in marks(*files[:3], "--data", "private.csv")] == ["2", "1"]
    diagonal("private.csv", private, "a,c,side")
    assert "needs the column “b”" in cli("grade", *files, "--data", "private.csv", status=2).err


def test_a_truth_table_or_a_data_file_is_marked_on_private_rows_too(marks):
    Path("xor.csv").write_text("x1,x2,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    Path("more.csv").write_text("x1,x2,y\n0.1,0.1,0\n0.9,0,1\n0.4,0.4,0\n")
    for task in ("task.ndraft", "xor.csv"):
        [row] = marks(task, "right.ndraft", "--data", "more.csv")
        assert (row["correct"], row["total"], float(row["loss"])) == ("2", "3", pytest.approx(1 / 3))
