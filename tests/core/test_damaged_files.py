"""A file that has been changed at random gives a result that works, or a plain refusal."""

import copy
import gzip
import json
import random
import tomllib
from pathlib import Path

import msgspec
import onnx
import pytest
from invariants import attempt, check_explanations, check_exports, check_whole
from mixed import STARTS, lesson_text, seeds, start

from neurodraft.core import BadInput
from neurodraft.core.formats.convert import EXPORTS, open_any
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.teaching.lessons.library import parse_lesson
from neurodraft.core.teaching.lessons.play import LessonPosition
from neurodraft.core.teaching.lessons.recipes import Attempt
from neurodraft.core.training.run import train
from neurodraft.resources import FOLDER

SAVED = sorted((Path(__file__).parents[1] / "saved").glob("version-2*"))
LESSONS = sorted((FOLDER / "lessons").glob("*.toml"))
NUMBERS = [0, 1, 2, -1, 7, 0.5, 1e-300, 1e308, -1e308, 2**31, 2**63, 19_999]
TEXTS = ["", " ", "a.b", "x1", "t1", "<b>", "\0", "1/0", "in", "out", "input", "softmax", "AAAAAAAAAAA="]


def places(tree):
    """Yield each holder and key in nested lists and dictionaries."""
    for key in tree if isinstance(tree, dict) else range(min(len(tree), 40)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from places(tree[key])


def damaged(tree, rng):
    """Change one place, and mostly keep its type, so that the checks behind the schema are reached."""
    tree = copy.deepcopy(tree)
    found = list(places(tree))
    name = rng.choice(list(dict.fromkeys(key for _, key in found if isinstance(key, str))))
    holder, key = rng.choice([place for place in found if place[1] == name])
    while isinstance(holder[key], list) and holder[key] and rng.random() < 0.6:
        holder, key = holder[key], rng.randrange(len(holder[key]))
    old, how = holder[key], rng.random()
    if how < 0.2:
        del holder[key]
    elif how < 0.35:  # the key goes to a place where it was not
        rng.choice([each for each, _ in found if isinstance(each, dict)])[name] = copy.deepcopy(old)
    elif how < 0.6:
        holder[key] = copy.deepcopy(rng.choice([h[k] for h, k in found if type(h[k]) is type(old)]))
    elif isinstance(old, list):
        holder[key] = rng.choice([[], old[1:], old[::-1], old + old[:1]])
    else:
        holder[key] = rng.choice(
            [not old] if isinstance(old, bool) else TEXTS if isinstance(old, str) else NUMBERS
        )
    print(name, repr(old)[:100], how, repr(holder)[:300])
    return tree


@pytest.mark.parametrize("seed", seeds(1))
def test_projects(seed, tmp_path):
    rng, opened = random.Random(seed), 0
    texts = [path.read_bytes() for path in SAVED for _ in range(9 if "every" in path.name else 1)]
    files = [json.loads(text) for text in texts + [dumps(start(name)) for name in STARTS]]
    for _ in range(40):
        if project := attempt(loads, json.dumps(damaged(rng.choice(files), rng))):
            opened += 1
            check_whole(project)
            check_exports(project, tmp_path)
            check_explanations(project, rng)
            attempt(train, project.with_settings(epochs=1, l2=0.0))
    assert 0 < opened < 40


@pytest.mark.parametrize("seed", seeds(1))
def test_lessons(seed):
    rng, played = random.Random(seed), 0
    lessons = [tomllib.loads(text) for text in (lesson_text(), *(p.read_text("utf-8") for p in LESSONS))]

    def play(text):
        lesson = parse_lesson(text)
        for here in (LessonPosition(lesson, number) for number in range(len(lesson.steps))):
            here.judge(begun := Attempt(here.reference))
            here.mended(begun)
        return True

    for _ in range(15):
        lines = [f"{key} = {toml(value)}" for key, value in damaged(rng.choice(lessons), rng).items()]
        played += bool(attempt(play, "\n".join(lines)))
    assert 0 < played < 15


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml(key)} = {toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml, value))}]"
    return msgspec.json.encode(value).decode()


@pytest.mark.parametrize("seed", seeds(1))
def test_compressed_models(seed, tmp_path):
    """The damage is in the model or in its packing."""

    rng, path, refused = random.Random(seed), tmp_path / "model.onnx.gz", 0
    for name in [*rng.sample(STARTS, 3), "convolution"]:
        model = onnx.load_from_string(EXPORTS["onnx"].content(start(name)))
        if rng.random() < 0.7:
            model.ClearField("metadata_props")
        for _ in range(15):
            in_packing = rng.random() < 0.2
            content = bytearray((gzip.compress if in_packing else bytes)(model.SerializeToString()))
            content[at := rng.randrange(len(content))] = byte = rng.randrange(rng.choice([6, 256]))
            print(name, in_packing, at, byte)
            path.write_bytes(content if in_packing else gzip.compress(content))
            try:
                project = open_any(path)
            except BadInput:
                refused += 1
            else:
                check_whole(project)
    assert 0 < refused < 60
