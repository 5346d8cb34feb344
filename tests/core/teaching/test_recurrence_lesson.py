"""What the lesson on recurrence says is true."""

import pytest
from lessons import FILES, end, start

from neurodraft.core import evaluate
from neurodraft.core.analysis.working.sheet import sheet_for_row
from neurodraft.core.training.scores import score

LESSON = [path.stem[3:] for path in FILES].index("Recurrence") + 1


def test_the_loop_adds_up_and_then_fades():
    assert evaluate(end(LESSON, 1).project.network, [[1, 0, 1, 1]]).tolist() == [[1, 1, 2, 3]]
    assert evaluate(start(LESSON, 2).project.network, [[40, 0, 0, 0]])[0, -1] == 5
    assert sheet_for_row(start(LESSON, 3).project, 1).fading == pytest.approx([0.125, 0.25, 0.5, 1])


def test_the_learnt_rule_holds_for_twelve_steps():
    project = end(LESSON, 5).project
    assert project.samples().inputs.shape[1] == 12
    assert score(project.network, project.samples(), "squared").accuracy == 1
