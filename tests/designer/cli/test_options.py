"""What the commands share: the file that they write, numbers as options, and odd but legal data."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from neurodraft.core import BadInput, Network, Node, Project, evaluate, load, save
from neurodraft.core.exercise import Exercise
from neurodraft.core.teaching.handout import hand_out

AND = "x1,x2,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n"
WRITERS = ["train net.ndraft {}", "solve net.ndraft {}", "synth {}", "new --data {}"]


@pytest.fixture(autouse=True)
def files(cli):
    Path("and.txt").write_text(AND)
    cli("new", "--inputs", 2, "--outputs", 1, "-o", "net.ndraft")


@pytest.mark.parametrize("command", WRITERS)
def test_the_data_file_is_never_written_over(cli, command):
    assert "over the data file" in cli(*command.format("and.txt").split(), "-o", "./and.txt", status=2).err
    assert Path("and.txt").read_text() == AND


@pytest.mark.parametrize("command", WRITERS)
def test_a_project_is_not_written_under_the_name_of_another_format(cli, command):
    assert "convert" in cli(*command.format("and.txt").split(), "-o", "model.onnx", status=2).err
    assert not Path("model.onnx").exists()


@pytest.mark.parametrize("command", WRITERS)
def test_the_output_is_checked_before_the_work(cli, command):
    assert "Cannot write" in cli(*command.format("gone.csv").split(), "-o", "no/o.ndraft", status=2).err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
@pytest.mark.parametrize("command", WRITERS)
def test_a_data_file_whose_name_is_not_utf8(cli, command):
    name = os.fsdecode(b"caf\xe9.csv")
    Path(name).write_text(AND)
    cli(*command.format(name).split(), "-o", "o.ndraft")
    assert len(load("o.ndraft").data) == 4


def test_numbers_as_people_type_them(cli):
    cli("new", "--data", "and.txt", "--test-share", "0,25", "-o", "o.ndraft")
    assert load("o.ndraft").training.test_share == 0.25
    assert "limit is 0.001" in cli("grade", "and.txt", "net.ndraft", "--max-loss", "1/1000").out
    words = "train", "net.ndraft", "and.txt", "-o", "o.ndraft", "--rate", "-1e-3"
    assert "0 or more, not -0.001" in cli(*words, status=2).err


def test_one_whole_number_that_repeats_is_a_class(cli):
    Path("one.csv").write_text("a,y\n1,1\n2,1\n")
    assert json.loads(cli("data", "one.csv", "--json").out)["classes"] == {"1": 2}
    assert "only one class" in cli("new", "--data", "one.csv", "-o", "o.ndraft", status=2).err


def test_a_lone_target_is_judged_in_the_users_units(cli):
    Path("one.csv").write_text("a,y\n1,7.5\n2,7.5\n")
    cli("new", "--data", "one.csv", "--hidden", 0, "-o", "o.ndraft")
    assert json.loads(cli("train", "o.ndraft", "one.csv", "-o", "o.ndraft", "--json").out)["accuracy"] == 1


def test_an_exercise_tells_apart_names_that_differ_only_in_case(cli):
    def copy_of_x(*names):
        nodes = [*(Node(name, "input") for name in names), Node("y", "output", "step", bias=-1.0)]
        return Project(Network.of(nodes, [names.index("x")], [2], [1.0]))

    save(hand_out(copy_of_x("x", "X").with_targets([0, 0, 1, 1]), Exercise()), "task.ndraft")
    save(copy_of_x("X", "x"), "answer.ndraft")
    assert "answer.ndraft,yes,4,4," in cli("grade", "task.ndraft", "answer.ndraft").out


def test_a_target_that_an_input_wants_is_named(cli):
    assert "cannot read a target (“x1”)" in cli("eval", "net.ndraft", "and.txt", "--target", 1, status=2).err


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_a_full_output_is_named_and_a_closed_pipe_is_no_failure():
    command = [sys.executable, "-m", "neurodraft.designer.cli", "table", "net.ndraft"]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (
        2,
        "neurodraft: Cannot write the result: No space left on device.\n",
    )
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_closed_output(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert cli("table", "net.ndraft").err == ""


@pytest.mark.parametrize(
    "error, status, message",
    [
        (MemoryError, 1, "not enough memory"),
        (KeyError("k"), 1, "KeyError"),
        (PermissionError(13, "Permission denied", "cache"), 2, "Cannot use “cache”: Permission denied."),
        (OSError("libm is missing"), 2, "The system reported an error: libm is missing."),
        (BrokenPipeError(32, "Broken pipe"), 2, "The system reported an error: Broken pipe."),
        (KeyboardInterrupt, 130, "Stopped"),
    ],
)
def test_no_failure_gives_a_traceback(cli, monkeypatch, error, status, message):
    def fail(*_):
        raise error

    monkeypatch.setattr("neurodraft.designer.cli.options.load", fail)
    assert message in cli("table", "net.ndraft", status=status).err


def test_a_truth_table_of_too_many_cells_is_refused(cli):
    cli("new", "--inputs", 16, "--outputs", 900, "-o", "wide.ndraft")
    assert "limit is 60,000,000" in cli("table", "wide.ndraft", status=2).err


def test_a_whole_number_too_large_to_evaluate():
    with pytest.raises(BadInput, match="Rows must be numbers"):
        evaluate(load("net.ndraft").network, [[10**400, 1]])
