"""The plain names give what the commands give, from arrays and from a DataFrame."""

import csv
import io
import json
import shlex
import sys

import numpy as np
import pandas as pd
import pytest
from networks import xor
from scipy.sparse import csr_matrix

from neurodraft.core import (
    BadInput,
    Project,
    Unsuccessful,
    build,
    load,
    predict,
    score,
    show,
    solve,
    sweep,
    train,
)
from neurodraft.core.data.generators import generate
from neurodraft.core.network.pictures import picture_shape

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    size, town = rng.normal(50, 10, 90).round(1), rng.choice(["Aa", "Bb", "Cc"], 90)
    columns = {
        "id": range(90),
        "size": np.where(np.arange(90) % 17, size, np.nan),
        "rooms": pd.array([None, *rng.integers(1, 5, 89)], "Int64"),
        "town": [None, *town[1:]],
        "built": pd.to_datetime("2001-02-03") + pd.to_timedelta(rng.integers(0, 900, 90), "D"),
        "garden": rng.random(90) < 0.5,
        "sold": np.where(size + 10 * (town == "Aa") > 53, "yes", "no"),
    }
    return pd.DataFrame(columns)


def test_a_dataframe_gives_what_its_file_gives(frame, cli, caplog):
    frame.to_csv("homes.csv", index=False)
    cli("new", "--data", "homes.csv", "-o", "net.ndraft")
    cli("train", "net.ndraft", "homes.csv", "-o", "net.ndraft", "--epochs", 30)
    project = train(build(frame), epochs=np.int64(30))
    assert "id" in caplog.text
    assert project.network.weights.tolist() == load("net.ndraft").network.weights.tolist()
    assert score(project, frame) == json.loads(cli("score", "net.ndraft", "homes.csv", "--json").out)
    printed = cli("eval", "net.ndraft", "homes.csv", "--classes").out
    assert (
        predict(project, frame[frame.columns[::-1]]).tolist()
        == pd.read_csv(io.StringIO(printed))["class"].tolist()
    )
    assert (score(project)["rows"], score(project)["test_rows"]) == (72, 18)
    apart = build(frame.drop(columns="sold"), frame.sold)
    assert apart.network.weights.tolist() == build(frame).network.weights.tolist()


@pytest.mark.parametrize(
    "targets", [[0, 1, 1, 0], [-1, 1, 1, -1], [False, True, True, False], ["01", "2", "2", "01"]]
)
def test_predictions_equal_the_targets(targets):
    assert predict(solve(build(XOR, targets)), np.array(XOR)).tolist() == targets


def test_numbers_come_back_in_their_units():
    rows = np.random.default_rng(1).normal(size=(40, 2))
    targets = rows @ [[300, 1], [-20, 2]] + 7
    project = solve(build(rows, targets, hidden=0))
    assert predict(project, rows) == pytest.approx(targets)
    assert score(project, pd.DataFrame(rows), targets)["r2"] == pytest.approx(1)


def test_a_drawn_network_predicts_and_trains():
    assert predict(Project(xor()), XOR).tolist() == [0, 1, 1, 0]
    assert score(Project(xor()), XOR, [0, 1, 1, 1])["accuracy"] == 0.75


def test_an_array_of_pictures_is_read_as_pictures():
    pictures = np.random.default_rng(2).random((12, 3, 4))
    project = build(pictures, np.arange(12) % 3)
    assert picture_shape(project.network) == (1, 3, 4) and predict(project, pictures).shape == (12,)


def test_a_sweep_has_the_rows_of_the_command(cli):
    pd.DataFrame(XOR, columns=["a", "b"]).assign(y=[0, 1, 1, 0]).to_csv("xor.csv", index=False)
    cli("new", "--data", "xor.csv", "-o", "net.ndraft")
    words = shlex.split("--vary activation relu --vary hidden 2 3,3 --vary rate 0.1 0.2 --seeds 2 --epochs 5")
    expected = list(csv.DictReader(io.StringIO(cli("sweep", "net.ndraft", "xor.csv", *words).out)))
    runs = sweep(build("xor.csv"), activation="relu", hidden=[2, [3, 3]], rate=[0.1, 0.2], seeds=2, epochs=5)
    assert [run["loss"] for run in runs] == [float(row["loss"]) for row in expected]
    assert list(runs[0]) == list(expected[0]) and (runs[0]["hidden"], runs[0]["rate"]) == (2, 0.1)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: build(XOR, [0, 1]), "4 rows, and the targets have 2"),
        (lambda: build([[0, 1], [1]], [0, 1]), "differ in length"),
        (lambda: build([]), "at least one row"),
        (lambda: build(pd.DataFrame(XOR, columns=["a", "a"])), "Two columns"),
        (lambda: build([[0, 1], [np.inf, 2], [3, 4]], [0, 1, 0]), "row 2"),
        (lambda: train(build(XOR, [0, 1, 1, 0]), epoch=3), "epochs"),
        (lambda: train(build(XOR, [0, 1, 1, 0]), epochs="many"), "epochs"),
        (lambda: train(build(XOR, [0, 1, 1, 0]), y=[0, 0, 0, 1]), "inputs too"),
        (lambda: predict(build(XOR, [0, 1, 1, 0]), [[1]]), "2 input columns"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(BadInput, match=message):
        call()


def test_jupyter_gets_the_figure_and_a_short_text():
    project = Project(xor()).with_targets([0, 1, 1, 0])
    assert project._repr_png_().startswith(b"\x89PNG")
    assert repr(project).startswith("<Project 2-2-1") and repr(project).endswith("4 rows of data>")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_show_says_why_no_window_opens(monkeypatch):
    monkeypatch.setattr("neurodraft.core.notebook.display._START_SECONDS", 60)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(Unsuccessful, match="no display"):
        show(Project(xor()))


def test_one_row_can_be_given_in_any_of_the_usual_forms(frame):
    project = build(frame.drop(columns="id"), "size")
    wanted, row = predict(project, frame.iloc[[5]]), frame.iloc[5]
    for given in (row, row.to_dict(), [row.to_dict()], row.iloc[::-1]):
        assert predict(project, given) == pytest.approx(wanted)
    assert predict(project, frame.to_dict("records")) == pytest.approx(predict(project, frame))
    rows = np.random.default_rng(0).random((30, 16))
    for data in (rows, rows.reshape(30, 4, 4), rows.reshape(30, 2, 2, 4)):
        project = build(data, rows.sum(axis=1))
        for one in (data[3], rows[3]):
            assert predict(project, one) == pytest.approx(predict(project, data)[3:4])
    assert len(predict(build(rows[:, 0], rows[:, 1]), rows[:5, 0])) == 5
    with pytest.raises(BadInput, match="at least one row"):
        predict(project, frame.head(0))


def test_a_number_names_a_column_as_in_pandas():
    rows = np.random.default_rng(0).random((30, 3))
    labelled = pd.DataFrame(rows, columns=[2, 1, 0])
    for data, target, place in ((pd.DataFrame(rows), 0, 0), (rows, -1, 2), (rows, 1, 1), (labelled, 0, 2)):
        [column] = build(data, target=target).data.having("target")
        assert np.array_equal(column.values, rows[:, place])
    with pytest.raises(BadInput, match="from 0 to 2"):
        build(rows, target=3)


def test_a_sparse_matrix_gives_what_its_array_gives():
    project = build(csr_matrix(XOR), [0, 1, 1, 0])
    assert np.array_equal(project.samples().inputs, XOR)


def test_flat_rows_of_pixels_are_recognised_as_in_a_file():
    data = generate("digits", 200)
    pixels = np.column_stack([column.values for column in data.having("input")])
    digits = data.having("target")[0].values
    frame = pd.DataFrame(pixels).add_prefix("pixel").assign(label=digits)
    for project in (build(pixels, digits), build(frame)):
        assert picture_shape(project.network) == (1, 8, 8) and len(project.network.outputs) == 10
    assert np.array_equal(predict(project, frame.iloc[3]), predict(project, frame)[3:4])
