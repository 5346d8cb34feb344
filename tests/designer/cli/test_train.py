"""The `train` command."""

import json
from pathlib import Path

import pytest

from neurodraft.core import Project, load, save
from neurodraft.core.network.layers import layered
from neurodraft.core.settings import Settings
from neurodraft.core.training.run import train

TRAIN = ("train", "net.ndraft", "xor.csv", "-o", "out.ndraft")


@pytest.fixture(autouse=True)
def files(cli):
    Path("xor.csv").write_text("x1,x2,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    save(Project(layered([2, 4, 1], "tanh", "linear"), training=Settings(epochs=300, rate=9)), "net.ndraft")


def test_options_beat_saved_settings_and_python_agrees(cli):
    printed = json.loads(cli(*TRAIN, "--rate", "0,05", "--batch", 2, "--json").out)
    saved = load("out.ndraft")
    assert saved.training == Settings(epochs=300, rate=0.05, batch=2)
    again = train(saved.with_network(saved.network.with_parameters(layered([2, 4, 1]).weights, [0] * 7)))
    assert printed == {"epochs": 300, "loss": again.score.loss, "accuracy": 1}
    assert saved.network.weights.tolist() == again.project.network.weights.tolist()


def test_a_fresh_start(cli):
    assert "0 epochs of adam" in cli(*TRAIN, "--start", "zero", "--epochs", 0).out
    assert not load("out.ndraft").network.weights.any()


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("--optimizer sgd", 1, "lower rate"),
        ("--optimizer adan", 2, "“adam”"),
        ("--loss cross_entropy", 2, "sigmoid"),
    ],
)
def test_failures_name_the_cause_and_write_nothing(cli, options, status, cause):
    assert cause in cli(*TRAIN, *options.split(), status=status).err
    assert not Path("out.ndraft").exists()


@pytest.mark.parametrize("command", ["train", "solve"])
def test_the_guard_says_what_it_chose(cli, command):
    Path("rows.csv").write_text("x,y\n" + "".join(f"{n},{n + n * n % 17}.5\n" for n in range(60)))
    cli("new", "--data", "rows.csv", "-o", "net.ndraft")
    words = command, "net.ndraft", "rows.csv", "-o", "out.ndraft"
    l2 = json.loads(cli(*words, "--json").out)["l2"]
    assert f"L2 = {l2:g} (chosen by cross-validation)" in cli(*words, "--l2", "auto").out
    assert "L2" not in cli(*words, "--l2", 0).out
    assert "auto" in cli(*words, "--l2", "strong", status=2).err


def test_a_patience_reports_the_best_epoch_and_the_validation_rows(cli):
    Path("xor.csv").write_text(
        "x1,x2,y\n" + "".join(f"{n % 7},{n % 11},{n * n % 13 / 2}\n" for n in range(50))
    )
    options = "--rate", 0.05, "--validation-share", 0.3, "--patience", 5, "--dropout", 0.1, "--falling-rate"
    printed = json.loads(cli(*TRAIN, *options, "--json").out)
    assert printed["epochs"] == printed["best_epoch"] + 5
    assert printed["validation_loss"] > 0 and "test_loss" not in printed
    assert f"those of epoch {printed['best_epoch']}," in cli(*TRAIN, *options).out
    assert "needs validation rows" in cli(*TRAIN, "--patience", 5, status=2).err
    assert "dropout must be at least 0 and below 1" in cli(*TRAIN, "--dropout", 1, status=2).err
