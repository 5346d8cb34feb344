"""Recognising or declaring that the columns of a table are pixels."""

import numpy as np
import pixel_rows
import pytest

from neurodraft.core import BadInput, Network, Project
from neurodraft.core.building import project_for_data, with_other_data
from neurodraft.core.data.column import Column
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.data.generators import generate
from neurodraft.core.data.pixels.columns import parse_shape, pixels_of, shape_of, with_pixels
from neurodraft.core.data.roles import choose
from neurodraft.core.data.tables import read_text
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.painting import with_points, without_points


def digits(side, rows=60):
    data = generate("digits", rows, side=side)
    return pixel_rows.pictures(data), data.by_name["digit"].values


def table(names, *parts):
    lines = [",".join(f"{value:g}" for value in row) for row in np.column_stack(parts)]
    return read_text("\n".join([",".join(names)] * bool(names) + lines))


def grid(side, pattern, start=0):
    return [pattern.format(row + start, column + start) for row in range(side) for column in range(side)]


NAMES = {
    "none": lambda side: [],
    "1x1": lambda side: grid(side, "{}x{}", 1),
    "scikit-learn": lambda side: grid(side, "pixel_{}_{}"),
    "Kaggle": lambda side: [f"Pixel{n}" for n in range(side * side)],
    "anything": lambda side: [f"V{n + 1}" for n in range(side * side)],
}


@pytest.mark.parametrize("side", [8, 28])
@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("style", NAMES)
def test_pixels_and_their_label_are_found(style, first, side):
    (pictures, labels), names = digits(side), NAMES[style](side)
    names = names and (["kind", *names] if first else [*names, "kind"])
    data = choose(table(names, *((labels, pictures) if first else (pictures, labels))))
    assert shape_of(data) == (1, side, side) and not data.having("ignored")
    assert np.array_equal([column.values for column in pixels_of(data)], pictures.T)
    assert np.array_equal([column.values for column in data.having("target")], [labels])


def test_a_header_of_nothing_but_column_numbers_is_no_row():
    data = table(list(map(str, range(65))), *digits(8))
    assert len(data) == 60 and shape_of(data) and data.having("target")[0].holds_classes


def test_an_id_beside_the_label_is_left_out():
    pictures, labels = digits(8)
    data = choose(table([], np.arange(60), pictures, labels))
    assert [c.role for c in data.columns] == ["ignored", *["input"] * 64, "target"] and shape_of(data)


@pytest.mark.parametrize("together", [True, False])
def test_colours_may_come_pixel_by_pixel_or_channel_by_channel(together):
    pictures, labels = digits(12)
    colours = np.stack([pictures, pictures // 2, 255 - pictures // 3], axis=1)
    data = table([], (colours.swapaxes(1, 2) if together else colours).reshape(60, -1), labels)
    assert np.array_equal([column.values for column in pixels_of(data)], colours.reshape(60, -1).T)


@pytest.mark.parametrize("kind", ["noise", "spectra", "answers", "constant"])
def test_other_tables_of_64_columns_are_no_pictures(kind):
    noise = np.random.default_rng(0).normal(size=(200, 64))
    values = {
        "noise": noise,
        "spectra": noise.cumsum(axis=1),
        "answers": noise.round() % 5,
        "constant": 0 * noise,
    }
    assert shape_of(table([*grid(8, "Q{}_{}"), "y"], values[kind], np.arange(200) % 2)) is None


def test_pixels_without_a_label_have_no_target():
    with pytest.raises(BadInput, match="Every column is a pixel"):
        choose(table(NAMES["Kaggle"](8), digits(8)[0]))


def test_a_declared_picture_must_fit_and_survives_a_save():
    data = choose(table([], np.random.default_rng(0).random((30, 12)), np.arange(30) % 3))
    with pytest.raises(BadInput, match="16 values, and the data has 12 inputs"):
        with_pixels(data, parse_shape("4 × 4"))
    project = loads(dumps(project_for_data(with_pixels(data, parse_shape("3x4")))).decode())
    assert project.network.structure.input_picture.tolist() == np.arange(12).reshape(1, 3, 4).tolist()
    assert shape_of(project.data) == (1, 3, 4) and shape_of(with_pixels(project.data, None)) is None


@pytest.mark.parametrize("text", ["", "8", "0x8", "8x-8", "1x2x3x4", "eight", "9" * 5000 + "x8"])
def test_a_size_that_is_none_is_refused(text):
    with pytest.raises(BadInput, match="such as 8x8"):
        parse_shape(text)


def test_a_network_reads_pixels_by_their_place_whatever_their_names():
    project, (pictures, labels) = project_for_data(generate("digits", 60)), digits(8)
    for names in ([], ["label", *NAMES["1x1"](8)]):
        samples = with_other_data(project, table(names, labels, pictures)).samples()
        assert np.array_equal(samples.inputs, pictures) and np.array_equal(samples.targets.argmax(1), labels)
    with pytest.raises(BadInput, match="reads pictures of 8×8, and those in the data are 9×9"):
        with_other_data(project, generate("digits", 10, side=9))


@pytest.mark.parametrize("name, classes", [("label", True), ("", True), ("age", False)])
@pytest.mark.parametrize("labels", [np.arange(10), np.arange(52) % 26 + 1])
def test_a_label_holds_classes_however_many_or_rare_they_are(name, classes, labels):
    names = [name, *NAMES["Kaggle"](28)] * bool(name)
    (target,) = table(names, labels, digits(28, len(labels))[0]).having("target")
    assert target.holds_classes == classes and np.array_equal(target.values, labels)


@pytest.mark.parametrize("odd", [255, 256, -1, -0.0, 0.5, np.nan])
def test_long_columns_of_pixels_survive_a_save_bit_for_bit(odd):
    values = np.append(np.arange(25_000.0) % 256, odd)
    data = loads(dumps(Project(Network(), Dataset((Column("x", values),)))).decode()).data
    assert data.columns[0].values.tobytes() == values.tobytes()


def test_a_network_reads_edited_and_reopened_pixels_without_a_copy():
    project = project_for_data(generate("digits", 60))
    longer = with_points(project, project.samples().inputs[:2], np.eye(10)[:2])
    for each in (longer, without_points(longer, [3]), loads(dumps(longer).decode())):
        assert np.shares_memory(each.samples().inputs, each.data.having("input")[0].values)
    assert np.array_equal(longer.samples().inputs[60:], project.samples().inputs[:2])


def test_the_last_few_rows_of_pixels_are_saved_without_points_too():
    saved = dumps(Project(Network(), Dataset((Column("x", np.full(20_002, 7.0)),))))
    assert saved.count(b"7, ") == 20_001 and b"7.0" not in saved
