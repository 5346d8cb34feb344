"""Whatever is pasted gives a right result or a message. NEURODRAFT_PASTES makes the run longer."""

import json
import os
import random
import re
from collections import Counter

import numpy as np
import pytest
from networks import random_network
from PySide6.QtCore import QEvent, QMimeData, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from neurodraft.core.building import project_for_data
from neurodraft.core.data.roles import choose
from neurodraft.core.data.tables import open_text
from neurodraft.core.errors import no_progress
from neurodraft.core.formats.project_file import dumps, loads

PASTES = int(os.environ.get("NEURODRAFT_PASTES", "60"))
"""For each of the two places."""
TABLE = "a,b,colour,y\n" + "".join(f"{n},{n * n / 8},{'rgb'[n % 3]},{n % 2}\n" for n in range(12))
LINK = "https://playground.tensorflow.org/#activation=tanh&dataset=xor&networkShape=2&x=true&y=true&seed=0.5"
NUMBERS = ["0", "-1", "7.25", "1e308", "-1e308", "1e999", "5e-324", "NaN", "0,5", "1,000", "9" * 400, "null"]
PIECES = [*'\t\n\r",;:{}[]\\ \0\ufeff\u2028−=🙂ש', "\r\n", '"\\ud800"', "<b>", "NA", "true", *NUMBERS]
KINDS = ["text/html", "text/csv", "text/uri-list", "application/json", "image/svg+xml", "x/y", "text/plain"]


def mutated(rng, text):
    for _ in range(rng.choice([0, 1, 1, 1, 2, 5])):
        at, how, lines = rng.randrange(len(text) + 1), rng.randrange(7), text.splitlines(True) or [""]
        if how < 2 and (numbers := list(re.finditer(r"-?\d[\d.]*", text))):
            found = rng.choice(numbers)
            text = text[: found.start()] + rng.choice(NUMBERS) + text[found.end() :]
        elif how == 2 and (words := re.findall(r"\w+", text)):
            text = text.replace(rng.choice(words), rng.choice(words), rng.choice([1, -1]))
        elif how == 3:
            line = rng.randrange(len(lines))
            text = "".join(lines[:line] + [lines[line]] * rng.choice([0, 2]) + lines[line + 1 :])
        elif how == 4:
            text = text[:at] + text[at + rng.choice([1, 3, len(text)]) :]
        else:
            text = text[:at] + rng.choice(PIECES) + text[at:]
    return text


def content(rng, text):
    data, how = QMimeData(), rng.random()
    if how < 0.9:
        data.setText(text)
    elif how < 0.97:
        encoded = rng.choice([text.encode(), text.encode("utf-16"), rng.randbytes(60), b""])
        data.setData(rng.choice(KINDS), encoded)
    elif how < 0.98:
        data.setUrls([QUrl.fromLocalFile("no such file.ndraft")])
    elif how < 0.99:
        data.setImageData(QImage(4, 4, QImage.Format.Format_RGB32))
    return data


def copy_nodes(ui, seed):
    ui.open(random_network(seed, inputs=2, hidden=3))
    ui.canvas.setFocus()
    ui.press("Ctrl+A", "Ctrl+C")
    return QApplication.clipboard().text()


def point_at(ui, row, column):
    grid = ui.page("Table").grid
    ui.click(grid.visualRect(grid.model().index(row, column)).center(), grid.viewport())
    return grid


def copy_cells(ui, column, *keys):
    point_at(ui, 0, column)
    ui.press(*keys, "Ctrl+C")
    return QApplication.clipboard().text()


@pytest.fixture
def project():
    yield project_for_data(choose(open_text(TABLE, "Table", no_progress).data), [2])
    QApplication.clipboard().clear()


def paste(ui, data, check):
    """What came of it. Afterwards the project is as it was."""
    before, history = ui.session.project, ui.document.history
    ui.window.banner.dismiss()
    QApplication.clipboard().setMimeData(data)
    text = QApplication.clipboard().text()
    ui.press("Ctrl+V")
    ui.settle()
    if dialog := QApplication.activeModalWidget():
        assert dialog.outcome.text() and ui.session.project is before
        dialog.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return "preview"
    if (after := ui.session.project) is before:
        assert ui.notice and len(ui.notice) < 1000, (text[:200], ui.notice[:200])
        return "message"
    assert dumps(loads((saved := dumps(after)).decode())) == saved
    if ui.document.history is not history:
        assert "#" in text or "playground" in text
        ui.open(before)
        return "link"
    check(text, before, after)
    ui.document.undo()
    assert ui.session.project is before
    return "result"


def check_nodes(text, before, after):
    given, old, new = json.loads(text.strip()), before.network, after.network
    assert new.nodes[: len(old.nodes)] == old.nodes
    assert [node.kind for node in new.nodes[len(old.nodes) :]] == [node["kind"] for node in given["nodes"]]
    places = {node["name"]: place for place, node in enumerate(given["nodes"], len(old.nodes))}
    edges = [(places[e["from"]], places[e["to"]], float(e["weight"])) for e in given.get("edges", [])]
    kept = list(zip(old.sources, old.targets, old.weights, strict=True))
    assert list(zip(new.sources, new.targets, new.weights, strict=True)) == kept + edges


def check_cells(row, column, text, before, after):
    old, new = (np.column_stack([c.values for c in each.data.columns[:2]]) for each in (before, after))
    assert np.array_equal(new[:row], old[:row]) and len(new) >= len(old)
    if re.fullmatch(r"((-?\d+(\.\d+)?\t)?-?\d+(\.\d+)?\n)+", text) and column == 0:
        for place, line in enumerate(text.splitlines(), row):
            cells = [float(cell) for cell in line.split("\t")]
            assert new[place, : len(cells)].tolist() == cells


@pytest.mark.parametrize("place", ["canvas", "table"])
def test_mutated_copies(ui, project, place):
    rng, nodes, counts = random.Random(0), [copy_nodes(ui, seed) for seed in range(4)], Counter()
    ui.open(project)
    cells = [
        copy_cells(ui, 1, "Shift+Right", "Shift+Down", "Shift+Down"),
        copy_cells(ui, 2, "Shift+Down"),
        copy_cells(ui, 1, "Ctrl+A"),
        TABLE.replace(",", ";").replace(".", ","),
    ]
    usual = nodes if place == "canvas" else cells
    for number in range(PASTES):
        # Drawing takes most of the time, so only some are drawn.
        ui.window.setUpdatesEnabled(number % 10 == 0)
        for tabs in (ui.window.workspace.plots, ui.window.workspace.side):
            tabs.setVisible(number % 50 < 5)
        text = mutated(rng, rng.choice(usual if rng.random() < 0.93 else [*nodes, *cells, LINK]))
        if place == "canvas":
            ui.canvas.setFocus()
            counts[paste(ui, content(rng, text), check_nodes)] += 1
        else:
            row, column = rng.choice([1, 2, 3]), rng.choice([0, 0, 0, 1, 2, 3])
            point_at(ui, row, column + 1)
            counts[paste(ui, content(rng, text), lambda *all, at=(row, column): check_cells(*at, *all))] += 1
    print(dict(counts))
    assert min(counts["result"], counts["message"]) > PASTES / 20


@pytest.mark.parametrize("piece", ["{", "x", "\t", '"', '{"a":'])
def test_huge_text(ui, project, piece):
    ui.open(project)
    for focus in (ui.canvas.setFocus, lambda: point_at(ui, 1, 1)):
        focus()
        (data := QMimeData()).setText(piece * 1_100_000)
        assert paste(ui, data, None) == "message"
