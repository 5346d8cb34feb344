"""The document's edits, previews and runs, with no window."""

import numpy as np
import pytest
from networks import xor

from neurodraft.core import BadInput, Project
from neurodraft.core.network import edits
from neurodraft.core.project import on_network
from neurodraft.designer.document.changes import Change
from neurodraft.designer.document.document import Document


def weight(value, edge=0):
    return on_network(lambda network: edits.set_weights(network, np.array([edge]), value))


def notes(text):
    return lambda project: project.but(notes=text)


@pytest.fixture
def document():
    document = Document()
    document.open(Project(xor()))
    return document


def heard(signal):
    calls = []
    signal.connect(lambda *values: calls.append(values))
    return calls


def test_an_edit_says_what_changed_and_undo_makes_the_project_clean_again(document):
    start, changes = document.project, heard(document.changed)
    assert document.edit("Set weight", weight(7))
    assert changes == [(Change.WEIGHTS | Change.HISTORY,)]
    assert document.modified and document.history.undo_label == "Set weight"
    document.undo()
    assert document.project is start and not document.modified
    document.redo()
    assert document.network.weights[0] == 7


def test_a_refused_edit_gives_its_reason_and_makes_no_step(document):
    def refuse(_project):
        raise BadInput("No.")

    reasons = heard(document.refused)
    assert not document.edit("Refuse", refuse)
    assert reasons == [("No.",)] and document.history.undo_label is None


def test_edits_with_one_merge_key_are_one_step(document):
    start = document.project
    for value in (5, 6, 7):
        document.edit("Nudge", weight(value), merge="nudges")
    document.undo()
    assert document.project is start


def test_a_preview_is_one_step_when_committed_and_none_when_cancelled(document):
    start = document.project
    document.preview(weight(5))
    assert document.moving and document.network.weights[0] == 5
    document.cancel()
    assert document.project is start and not document.moving
    for value in (5, 6):
        document.preview(weight(value))
    document.commit("Drag")
    assert document.network.weights[0] == 6
    document.undo()
    assert document.project is start


def test_notes_go_under_a_run_but_a_weight_ends_it(document):
    interruptions = heard(document.interrupted)
    document.stream("Train", weight(5), merge="run")
    document.edit("Notes", notes("kept"))
    assert document.streaming and not interruptions
    document.edit("Set weight", weight(9, edge=1))
    assert not document.streaming and len(interruptions) == 1
    assert (document.network.weights[:2].tolist(), document.project.notes) == ([5, 9], "kept")
    document.undo()
    assert document.history.undo_label == "Train" and document.network.weights[0] == 5


def test_a_change_announced_during_another_reaches_every_view_after_it(document):
    document.changed.connect(lambda change: Change.WEIGHTS in change and document.announce(Change.PROBE))
    changes = heard(document.changed)
    document.edit("Set weight", weight(7))
    assert changes == [(Change.WEIGHTS | Change.HISTORY,), (Change.PROBE,)]
