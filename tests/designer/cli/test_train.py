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
