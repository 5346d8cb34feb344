"""Just below and just above the limits that no other test reaches."""

import numpy as np
import pytest
from networks import xor

from neurodraft.core import BadInput, Project, limits, load, save
from neurodraft.core.analysis.regions.pieces import TooManyPieces, pieces
from neurodraft.core.data.picture import picture_data
from neurodraft.core.exercise import Exercise
from neurodraft.core.geometry.plane import Box


def test_pixels():
    assert picture_data(np.broadcast_to(np.uint8(9), (10_000, 10_000)), side=4).image_size == (4, 4)
    with pytest.raises(BadInput, match="100,000,000"):
        picture_data(np.broadcast_to(np.uint8(9), (10_001, 10_000)))


def test_pieces():
    box = Box(-0.5, 1.5, -0.5, 1.5)
    assert len(pieces(xor(), box, most=3)) == 3
    with pytest.raises(TooManyPieces):
        pieces(xor(), box, most=2)


def test_the_length_of_a_task():
    Exercise(task="a" * 20_000).check()
    with pytest.raises(BadInput, match="20,000"):
        Exercise(task="a" * 20_001).check()


def test_what_is_too_large_to_open_is_not_saved(tmp_path, monkeypatch):
    path = tmp_path / "n.ndraft"
    save(Project(xor(), notes="a"), path)
    monkeypatch.setattr(limits, "FILE_BYTES", limits.Limit(path.stat().st_size, "bytes"))
    with pytest.raises(BadInput, match="limit"):
        save(Project(xor(), notes="ab"), path)
    assert load(path).notes == "a"
    path.write_bytes(path.read_bytes() + b"\n")
    with pytest.raises(BadInput, match="limit"):
        load(path)
