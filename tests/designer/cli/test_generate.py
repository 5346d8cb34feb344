from pathlib import Path

import numpy as np
import pytest

from neurodraft.core.data.generators import generate
from neurodraft.core.data.tables import read_table


def test_a_formula(cli):
    cli("generate", "2x - 1", "--rows", "3", "--range", "-1", "3", "-o", "made.csv")
    assert Path("made.csv").read_text() == "x,y\n-1,-3\n1,1\n3,5\n"


def test_a_generator_with_its_own_setting(cli):
    cli("generate", "spirals", "--classes", "3", "--noise", "0.1", "--seed", "4", "-o", "made.csv")
    pairs = zip(
        read_table("made.csv").columns, generate("spirals", None, 0.1, 4, classes=3).columns, strict=True
    )
    assert all(np.array_equal(read.values, made.values) for read, made in pairs)


@pytest.mark.parametrize(
    "words, cause",
    [
        (["sin(x"], "bracket"),
        (["circle", "--range", "0", "1"], "own range"),
        (["x", "--rows", "0"], "one row"),
    ],
)
def test_a_fault_leaves_the_file_alone(cli, words, cause):
    Path("made.csv").write_text("mine")
    assert cause in cli("generate", *words, "-o", "made.csv", status=2).err
    assert Path("made.csv").read_text() == "mine"
