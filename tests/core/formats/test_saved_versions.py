"""Files as each released version saved them. They are never rewritten."""

import json
import re
from pathlib import Path

import msgspec
import numpy as np
import pytest

from neurodraft.core import evaluate, load
from neurodraft.core.formats.project_file import dumps
from neurodraft.core.formats.project_schema import VERSION, File

FOLDER = Path(__file__).parents[2] / "saved"
SAVED = sorted(FOLDER.glob("*.ndraft"))


def with_upgrades(file):
    """Return what a saved file should hold once it has been opened and saved again."""
    if file["version"] == 1 and file.get("training", {}).get("test_share"):
        file["training"]["split_copies"] = True
    file.get("data", {}).pop("sides", None)
    return file | {"version": VERSION}


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_it_opens_whole(path):
    project = load(path)
    saved, original = json.loads(dumps(project)), json.loads(path.read_bytes())
    if original["version"] == 1:
        assert saved.pop("learnt")  # version 1 did not record them
    assert saved == with_upgrades(original)
    if project.data:
        samples = project.samples()
        assert len(samples) == 3
        assert np.isfinite(evaluate(project.network, samples.inputs)).all()


def test_version_1_keeps_its_test_rows_and_holds_out_no_other():
    project = load(FOLDER / "version-1-edited-split.ndraft")
    assert project.samples().test.tolist() == [False, False, True]
    assert project.but(training=project.training.but(split_seed=5)).samples().test[0] == np.False_


def test_a_gap_takes_the_saved_fill():
    network = load(FOLDER / "version-2.ndraft").network
    assert evaluate(network, [[np.nan, 1, 0], [1, np.nan, np.nan]]).tolist() == [[129.7], [551]]
    without = network.with_nodes(node.but(fill=None) for node in network.nodes)
    assert np.isnan(evaluate(without, [[np.nan, 1, 0]])).all()


def test_the_saved_files_use_every_key():
    texts = "".join(path.read_text(encoding="utf-8") for path in SAVED)
    keys = {
        key
        for part in msgspec.json.schema(File, schema_hook=lambda _: {"type": "array"})["$defs"].values()
        for key in part["properties"]
    }
    assert keys - set(re.findall(r'"(\w+)":', texts)) == set()
