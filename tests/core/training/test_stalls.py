import numpy as np
import pytest
from learning import project_for

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.network.layers import layered
from neurodraft.core.training.run import train
from neurodraft.core.training.stalls import stall_notes


def notes(project):
    trained = train(project)
    return stall_notes(trained.project, project.samples(), trained.settings)


def test_a_line_through_a_parabola_is_no_better_than_the_mean():
    project = project_for_data(generate("parabola"), [])
    assert "more hidden neurons" in notes(project)[0]
    assert not notes(project.with_settings(epochs=5))


@pytest.mark.parametrize("name", ["parabola", "moons"])
def test_a_network_that_learns_gets_no_note(name):
    assert not notes(project_for_data(generate(name)))


def test_a_constant_answer_is_right_for_constant_targets():
    assert not notes(project_for(layered([2, 1]), np.eye(2), np.ones((2, 1))))


def test_the_command_says_when_the_guard_gave_up_and_its_advice_helps(cli):
    rows = np.c_[np.random.default_rng(2).normal(size=(150, 4)), np.arange(150) % 2]
    np.savetxt("s.csv", rows, delimiter=",")
    cli("new", "--data", "s.csv", "-o", "s.ndraft")
    assert "set L2 to 0" in cli("train", "s.ndraft", "s.csv", "-o", "t.ndraft").err
    assert "no better" not in cli("train", "s.ndraft", "s.csv", "-o", "t.ndraft", "--l2", 0).err
