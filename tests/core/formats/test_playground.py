import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurodraft.core import BadInput, evaluate
from neurodraft.core.formats.convert import open_any
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.training.run import train

SITE = "https://playground.tensorflow.org/"


def test_defaults():
    project = open_any(SITE)
    training, network = project.training, project.network
    assert network.structure.activations[2:] == ["tanh"] * 7
    assert (training.optimizer, training.loss, training.rate) == ("sgd", "half_squared", 0.03)
    assert (training.batch, training.test_share, len(project.data)) == (10, 0.5, 500)
    assert abs(network.weights).max() <= 0.5 and set(network.biases[2:]) == {0.1}


def test_switches_become_features():
    link = "#x=false&xTimesY=true&ySquared=true&sinX=true&networkShape=&problem=regression&initZero=true"
    project = open_any(SITE + link + "&regularization=L2&regularizationRate=0.01&percTrainData=70")
    network = project.network
    assert evaluate(network, [[2, 3]], network.structure.features)[0] == pytest.approx([9, 6, np.sin(2)])
    assert not len(network.structure.hidden) and not network.locked.any()
    assert network.names(network.sources) == ["x2", "x2²", "x1·x2", "sin x1"]
    assert not network.weights.any()
    assert (project.training.l2, project.training.test_share, len(project.data)) == (0.01, 0.3, 1200)


@pytest.mark.parametrize(
    "setting", ["networkShape=9999,9999", "activation=swish", "noise=NaN", "batchSize=0"]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(BadInput, match=setting.split("=")[0]):
        open_any(f"{SITE}#{setting}")


KEYS = "networkShape activation dataset x y sinY learningRate batchSize noise percTrainData seed other"
VALUES = st.sampled_from(["", "false", "0", "100", "-1", "1e999", "3%2C2", "xor"]) | st.text(max_size=3)


@given(st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=3))
def test_any_link_gives_a_project_that_can_be_saved_or_a_refusal(settings):
    try:
        project = open_any(SITE + "#" + "&".join(map("=".join, settings.items())))
    except BadInput:
        return
    assert dumps(loads(dumps(project).decode())) == dumps(project)


def test_l1_prunes_as_playground_does():
    link = (
        "#networkShape=&problem=regression&xSquared=true&sinY=true&regularization=L1&regularizationRate=0.03"
    )
    project = open_any(SITE + link + "&percTrainData=100&learningRate=0.001")
    project = project.but(training=project.training.but(epochs=3, in_order=True))
    samples, weights, bias = project.samples(), project.network.weights.copy(), 0.1
    (x1, x2), dead = samples.inputs.T, np.zeros(4, bool)
    rows = np.c_[x1, x2, x1**2, np.sin(x2)]
    for start in [*range(0, len(rows), 10)] * 3:
        batch = rows[start : start + 10]
        errors = batch @ weights + bias - samples.targets[start : start + 10, 0]
        moved = weights - 0.001 * errors @ batch / 10
        shrunk = moved - 0.001 * 0.03 * np.sign(weights)
        dead |= moved * shrunk < 0
        weights, bias = np.where(dead, 0, shrunk), bias - 0.001 * errors.mean()
    trained = train(project).project.network
    assert 0 < dead.sum() < 4 and (trained.weights == 0).tolist() == dead.tolist()
    assert [*trained.weights, trained.biases[-1]] == pytest.approx([*weights, bias], abs=1e-12)
