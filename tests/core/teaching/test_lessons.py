"""Every lesson is played to its end, and no step passes before it is done."""

import random
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lessons import FILES, PLACES, end, stage, start

from neurodraft.core import BadInput, Network, Project
from neurodraft.core.network import edits
from neurodraft.core.teaching.lessons.goals import passes
from neurodraft.core.teaching.lessons.library import parse_lesson
from neurodraft.core.teaching.lessons.play import LessonPosition
from neurodraft.core.teaching.lessons.recipes import Attempt, prepare, press
from neurodraft.core.teaching.lessons.schema import LessonRecipe

EXAMPLE = re.findall(
    r"```toml\n(.*?)```", (Path(__file__).parents[3] / "docs/reference/lessons.md").read_text("utf-8"), re.S
)[0]


def done(place, attempt):
    return passes(stage(*place).judge(attempt))


def changed(attempt, **recipe):
    return prepare(msgspec.convert(recipe, LessonRecipe), attempt)


@pytest.mark.parametrize("place", PLACES, ids=str)
def test_a_step_passes_when_it_is_done_and_not_before(place):
    here, step = stage(*place), stage(*place).step
    assert not done(place, start(*place))
    assert not done(place, Attempt(Project(Network())))
    assert done(place, end(*place))
    assert not here.has_own_data(end(*place).project)
    assert set(step.select) <= {node.name for node in start(*place).project.network.nodes}
    if step.show.press:
        assert not done(place, here.before_press())
    if step.show.times > 1:
        assert not any(done(place, press("step", n, here.before_press())) for n in range(1, step.show.times))
    if step.goal.answer is not None:
        assert not done(place, replace(end(*place), answer=step.goal.answer + 0.01))
        assert not done(place, replace(end(*place), answer=-step.goal.answer))
    if step.carry:
        carried = here.carried(end(place[0], place[1] - 1).project)
        assert carried and not done(place, carried)


@pytest.mark.parametrize(
    "place", [(7, 3), (7, 5), (8, 3), (8, 5), (8, 6), (10, 2), (10, 4), (11, 4)], ids=str
)
def test_training_without_the_change_is_not_enough(place):
    assert not done(place, press(stage(*place).step.show.press, 1, start(*place)))


@given(*[st.integers(-6, 6)] * 3)
def test_exactly_the_correct_gates_pass(first, second, bias):
    attempt = changed(start(2, 2), outputs={"y": {"from": {"x1": first, "x2": second}, "bias": bias}})
    assert done((2, 2), attempt) == (max(first, second, 0) + bias < 0 <= first + second + bias)


def test_other_names_and_other_constructions_pass():
    attempt = changed(
        start(6, 3),
        hidden={"h1": {"from": {"x2": -1}}, "h2": {"from": {"x1": -1}, "bias": -0.5}},
        outputs={"y": {"from": {"h1": 1, "h2": 1}}},
    )
    renamed = attempt.project.with_network(edits.rename(attempt.project.network, 0, "left"))
    assert done((6, 3), Attempt(renamed))


def test_changing_the_targets_passes_nothing():
    attempt = changed(start(2, 2), targets=[0, 0, 0, 0])
    assert not done((2, 2), attempt)
    assert stage(2, 2).has_own_data(attempt.project)


def test_a_missing_input_is_explained():
    (finding,) = stage(2, 2).judge(changed(start(2, 2), remove=["x2"]))
    assert not finding.met and "needs 2 inputs and 1 output" in finding.text


def test_work_that_is_ahead_of_the_lesson_is_not_carried():
    assert stage(6, 2).carried(end(6, 3).project) is None


def test_the_example_in_the_docs_plays():
    example = LessonPosition(parse_lesson(EXAMPLE), 0)
    assert not passes(example.judge(example.start())) and passes(example.judge(example.shown()))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("select =", "selcet =", "Unknown key `selcet`, at step 1."),
        ("goal.right.least = 1", "goal = {}", "empty goal"),
        ("goal.right.least = 1", "goal.right.least = nan", "least"),
        ("goal.right.least = 1", 'goal.activation = "rleu"', "relu"),
        ('select = ["y"]', "carry = true", "first step"),
        ('select = ["y"]', 'picture = "../neuron.svg"', "picture"),
        ("[steps.setup]", '[steps.setup]\nlike = "pair"', "no set-up"),
        ("x1 = 1,", "x3 = 1,", "no node called “x3”"),
        ("[1, 1, 1, 0]", "[1, 0]", "needs 4 targets"),
        ("[[steps]]", "[[steps]", "line 1"),
    ],
)
def test_a_faulty_file_names_its_fault(old, new, message):
    with pytest.raises(BadInput, match=message):
        LessonPosition(parse_lesson(EXAMPLE.replace(old, new)), 0).start()


def test_damaged_files_play_or_are_refused():
    rng, texts, played = random.Random(0), [path.read_text("utf-8") for path in FILES[:9]], 0
    values = ["0", "-1", "2", "inf", "[]", "{}", '"x"', "[1]", "true", '"y"', "1e99"]
    for _ in range(400):
        text = rng.choice(texts)
        spot = rng.choice(list(re.finditer(r'(?<== )(-?[\d.]+|"\w+"|\[[^\]\n]*\])|^\w.*\n', text, re.M)))
        text = text[: spot.start()] + (rng.choice(values) if spot[1] else "") + text[spot.end() :]
        with suppress(BadInput):
            lesson = parse_lesson(text)
            for number in range(len(lesson.steps)):
                here = LessonPosition(lesson, number)
                here.judge(Attempt(here.reference))
            played += 1
    assert 0 < played < 400
