"""The rows that the Hidden space tab follows: all of them, since no slice of the inputs limits it."""

import numpy as np

from ...core.compute.plane import Plane
from ..document.session import Session
from .plotted_output import Subject
from .points import Points, truth_cases

MOST_ROWS = 1_000


def rows_for(session: Session, subject: Subject, plane: Plane) -> Points:
    network, live = session.network, session.live
    nothing = np.empty((0, len(network.inputs))), np.empty((0, len(network.outputs)))
    inputs, targets = truth_cases(session) or nothing
    rows, test = np.arange(len(inputs)), np.zeros(len(inputs), bool)
    if not live.uses_truth_table and (samples := live.samples):
        inputs, targets, rows, test = samples.inputs, samples.targets, samples.rows, samples.test
    some = np.sort(np.random.default_rng(0).choice(len(rows), min(len(rows), MOST_ROWS), False))
    classes, levels = subject.target_classes(targets[some]), np.zeros(len(some))
    if classes is None and len(some):
        levels = live.shading.levels(subject.nodes[:1], targets[some][:, subject.places[:1]].T)[0]
    spots = np.pad(inputs[some][:, plane.axes], ((0, 0), (0, 2 - len(plane.axes))))
    return Points(spots, inputs[some], rows[some], classes, levels, test[some], len(rows))
