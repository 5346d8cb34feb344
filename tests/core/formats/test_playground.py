import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neurodraft.core import BadInput, evaluate
from neurodraft.core.formats.convert import open_any
from neurodraft.core.formats.project_file import dumps, loads

SITE = "https://playground.tensorflow.org/"


def test_defaults():
    project = open_any(SITE)
    training, network = project.training, project.network
    assert network.structure.activations[2:] == ["tanh"] * 7
    assert (training.optimizer, training.loss, training.rate) == ("sgd", "half_squared", 0.03)
    assert (training.batch, training.test_share, len(project.data)) == (10, 0.5, 500)
    assert abs(network.weights).max() <= 0.5 and set(network.biases[2:]) == {0.1}


def test_derived_features_are_locked_neurons():
    link = "#x=false&xTimesY=true&ySquared=true&sinX=true&networkShape=&problem=regression&initZero=true"
    project = open_any(SITE + link + "&regularization=L2&regularizationRate=0.01&percTrainData=70")
    network = project.network
    assert evaluate(network, [[2, 3]], network.structure.hidden)[0] == pytest.approx([9, 6, np.sin(2)])
    assert network.weights[network.locked].tolist() == [1] * 4
    assert network.names(network.sources[~network.locked]) == ["x2", "x2²", "x1·x2", "sin x1"]
    assert not network.weights[~network.locked].any()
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
