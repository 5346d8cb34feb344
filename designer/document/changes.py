"""The kinds of change that the one signal announces."""

from enum import Flag, auto

import numpy as np

from ...core.project import Project


class Change(Flag):
    NOTHING = 0
    STRUCTURE = auto()
    """Nodes and edges, and all about them except weights, biases and positions."""
    WEIGHTS = auto()
    LAYOUT = auto()
    DATA = auto()
    SETTINGS = auto()
    """Training settings, the exercise, the notes, the learnt rows or the experiment."""
    OPENED = auto()
    """Another project. It comes with every other kind."""
    REPLACED = auto()
    """The network is a new one, so nothing known about the old one applies. Undo may bring that one back."""
    HISTORY = auto()
    """A step was made, undone or saved, or a preview ended."""
    PROBE = auto()
    PLANE = auto()
    """The axes of the plot."""
    SELECTION = auto()
    LOOK = auto()
    """The theme, or the size of type."""

    NETWORK_OR_DATA = STRUCTURE | WEIGHTS | DATA
    """What a run or a search began from. Moving a node is no such change."""
    VALUES = NETWORK_OR_DATA | SETTINGS
    """All that can alter what the network answers, or whether that is right."""
    EVERYTHING = VALUES | LAYOUT | OPENED | REPLACED | HISTORY | PROBE | PLANE | SELECTION | LOOK


def between(old: Project, new: Project) -> Change:
    change, before, after = Change.NOTHING, old.network, new.network
    if before.structure is not after.structure:
        change |= Change.STRUCTURE | Change.WEIGHTS | Change.LAYOUT
    elif before is not after:
        if not (
            np.array_equal(before.weights, after.weights) and np.array_equal(before.biases, after.biases)
        ):
            change |= Change.WEIGHTS
        if not np.array_equal(before.positions, after.positions):
            change |= Change.LAYOUT
    if old.data is not new.data or old.signed != new.signed:
        change |= Change.DATA
    same_settings = (old.training, old.exercise, old.notes) == (new.training, new.exercise, new.notes)
    if not same_settings or old.learnt is not new.learnt or old.experiment is not new.experiment:
        change |= Change.SETTINGS
    return change
