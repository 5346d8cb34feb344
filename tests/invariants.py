"""What must hold of any project, however it came about."""

import numpy as np
import onnx
import pytest
from onnxruntime import InferenceSession

from neurodraft.core.analysis.inputs.profiles import input_profiles
from neurodraft.core.analysis.working.sheet import sheet_for_row
from neurodraft.core.analysis.working.writing import written
from neurodraft.core.engine.evaluation import evaluate
from neurodraft.core.errors import NeurodraftError
from neurodraft.core.exercise import Exercise
from neurodraft.core.experiments.results import best_text, runs_csv, summary_table
from neurodraft.core.experiments.variants import open_run
from neurodraft.core.formats.convert import EXPORTS, open_any
from neurodraft.core.formats.project_file import dumps, loads
from neurodraft.core.geometry.folding import can_fold, fold_layers
from neurodraft.core.network.layers import describe
from neurodraft.core.network.parts.contents import contents_of, inner_first
from neurodraft.core.network.parts.draft import Draft
from neurodraft.core.teaching import handout
from neurodraft.core.teaching.marking import mark
from neurodraft.core.teaching.task import task_of


def attempt(function, *arguments):
    """Return the result, or None for a plain refusal. Any other exception is a fault."""
    try:
        return function(*arguments)
    except NeurodraftError:
        return None


def some_rows(network):
    return np.random.default_rng(0).uniform(-1, 1, (4, len(network.inputs)))


def check_whole(project):
    """A label has one value, linked parts are equal, and the file opens as the same project. Returns it."""
    network = project.network
    values = network.entry_values()
    assert np.array_equal(values, values[network.structure.owners])
    if network.structure.has_parts:
        draft = Draft(network)
        for part in inner_first(draft):
            first, *others = contents_of(draft, part)
            for other in others:
                assert first.difference(other) is None
    text = dumps(project)
    opened = loads(text.decode())
    assert dumps(opened) == text
    rows = some_rows(network)
    assert np.array_equal(evaluate(opened.network, rows), evaluate(network, rows), equal_nan=True)
    return text


def check_exports(project, folder):
    """Each is refused, or gives the network's outputs."""
    network, rows = project.network, some_rows(project.network)
    expected = pytest.approx(evaluate(network, rows), rel=1e-3, abs=1e-3, nan_ok=True)
    content = {name: attempt(EXPORTS[name].content, project) for name in ("tikz", "torch", "numpy", "onnx")}
    if content["torch"]:
        compile(content["torch"], "torch", "exec")
    if content["numpy"]:
        exec(content["numpy"], scope := {})
        # Exported code does not check that an own activation has a value.
        undefined = network.own_activations and np.isnan(evaluate(network, rows)).any()
        with np.errstate(all="ignore"):
            assert undefined or scope["predict"](rows) == expected
    if content["onnx"]:
        session = InferenceSession(content["onnx"])
        if not project.signature:  # with one, the inputs are those of another model
            (given,) = session.get_inputs()
            feed = rows.astype(float if "double" in given.type else np.float32).reshape(-1, *given.shape[1:])
            assert session.run(None, {given.name: feed})[0].reshape(len(rows), -1) == expected
            (path := folder / "export.onnx").write_bytes(content["onnx"])
            assert evaluate(open_any(path).network, rows) == expected
            (model := onnx.load(path)).ClearField("metadata_props")  # as after any other tool
            onnx.save(model, path)
            if (plain := attempt(open_any, path)) and len(plain.network.outputs) == len(network.outputs):
                assert evaluate(plain.network, rows) == expected


def check_explanations(project, rng):
    """What the panels, a teacher and an experiment make of it is a result or a plain refusal."""
    network = project.network
    assert describe(network)
    if can_fold(network):
        folded = [layer for layer in range(len(network.structure.layers)) if rng.random() < 0.6]
        assert np.isfinite(fold_layers(network, folded).positions).all()
    attempt(input_profiles, network, attempt(project.samples))
    if sheet := attempt(sheet_for_row, project, 1):
        assert "".join(written(sheet, rng.choice(["markdown", "latex"])))
    exercise, start = project.exercise or Exercise("Title"), rng.choice(list(handout.STARTS))
    if handed_out := attempt(handout.hand_out, project, exercise, start):
        check_whole(handed_out)
        task = task_of(handed_out)
        if (marked := mark(task, network)).correct is not None:
            assert mark(task.on_rows(task.data), network).correct == marked.correct
    if experiment := project.experiment:
        assert summary_table(experiment) and runs_csv(experiment) + best_text(experiment)
        for run in experiment.runs[:2]:
            check_whole(attempt(open_run, project, experiment, run) or project)
