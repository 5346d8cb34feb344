"""Files as each released version saved them. They are never rewritten."""

import json
from pathlib import Path

import numpy as np
import pytest
from msgspec.inspect import StructType, type_info

from neurodraft.core import BadInput, evaluate, load
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.formats.project_schema import VERSION, File

FOLDER = Path(__file__).parents[2] / "saved"
SAVED = sorted(FOLDER.glob("*.ndraft"))
EVERY_KEY = FOLDER / "version-2-every-key.ndraft"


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
        assert len(samples) == (16 if path == EVERY_KEY else 3)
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


def keys(shape, value=None):
    """Yield the struct and the name of each key that `value` uses. Without a value, yield all of `shape`."""
    if isinstance(shape, StructType):
        for field in shape.fields:
            if value is None or field.encode_name in value:
                yield shape.cls.__name__, field.encode_name
                yield from keys(field.type, value and value[field.encode_name])
    for choice in getattr(shape, "types", ()):
        yield from keys(choice, value)
    if hasattr(shape, "item_type"):
        for item in [None] if value is None else value:
            yield from keys(shape.item_type, item)


def unused_keys(*paths):
    used = (keys(type_info(File), json.loads(path.read_bytes())) for path in paths)
    return set(keys(type_info(File))).difference(*used)


def test_one_file_uses_every_key_but_those_for_other_sources_of_data():
    """Data comes from a table, a truth table, an image, a generator or a formula, and never from two."""
    sources = {("DataEntry", key) for key in ("truth_table", "picture", "recipe", "sides")}
    assert {key for key in unused_keys(EVERY_KEY) if key[0] not in ("Recipe", "SavedSplit")} == sources
    assert {struct for struct, _ in unused_keys(*FOLDER.glob("version-2*"))} == {"DataEntry", "SavedSplit"}
    assert unused_keys(*FOLDER.glob("version-2*"), FOLDER / "version-1-edited-split.ndraft") == set()


def test_the_file_with_every_key_keeps_its_outputs_and_its_test_rows():
    project = load(EVERY_KEY)
    samples = project.samples()
    assert samples.rows[samples.test].tolist() == [0, 11, 13, 14]
    assert samples.rows[samples.validation].tolist() == [3, 8, 10]
    # The fourth row has a gap and a rare category.
    assert samples.inputs[[0, 3]].tolist() == [[4, 5, 19000, 0], [8, 4, 19009, 1]]
    expected = [[0.6864116579455808, 20.23742245953933], [0.5752971281333035, 23.30879945541451]]
    assert evaluate(project.network, samples.inputs[[0, 3]]) == pytest.approx(np.array(expected), rel=1e-12)


def test_the_parts_of_an_experiment_are_checked_too():
    file = json.loads(EVERY_KEY.read_bytes())
    file["experiment"]["nodes"][-1]["member"]["uses"][0]["part"] = "Other"
    with pytest.raises(BadInput, match=r"saved experiment.*the same way"):
        loads(json.dumps(file))


def test_a_saved_run_with_an_impossible_seed_is_refused():
    file = json.loads(EVERY_KEY.read_bytes())
    file["experiment"]["runs"][0]["seed"] = 2**63
    with pytest.raises(BadInput, match=r"saved experiment.*seed"):
        loads(json.dumps(file))
