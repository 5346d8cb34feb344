import math
import re

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from learning import project_for
from networks import SMOOTH, build, random_network, with_sharing, xor

from neurodraft.core import Node, Project
from neurodraft.core.analysis.working.notation import places
from neurodraft.core.analysis.working.sheet import Sheet, sheet_for_row
from neurodraft.core.analysis.working.writing import written
from neurodraft.core.errors import BadInput
from neurodraft.core.formulas.losses import LOSSES
from neurodraft.core.formulas.optimizers import OPTIMIZERS
from neurodraft.core.formulas.printing import as_text
from neurodraft.core.network import Scaling, edits
from neurodraft.core.network.layers import layered
from neurodraft.core.settings import Settings
from neurodraft.core.training.run import Run


def random_project(seed, optimizer, loss):
    rng = np.random.default_rng(seed)
    output = rng.choice(["sigmoid", "softmax"] + [None] * (loss != "cross_entropy"))
    network = random_network(seed, hidden=4, outputs=3, activations=SMOOTH, output=output)
    network = with_sharing(network, seed) if seed % 7 < 3 else network
    network = edits.change_nodes(network, network.inputs[:1], scaling=Scaling(0.5, 2))
    network = edits.change_nodes(network, network.outputs[:1], scaling=Scaling(-0.5, 2))
    penalties = {"l1": 0.01, "l2": 0.03} if seed % 2 else {}
    return project_for(
        network,
        rng.normal(size=(7, 3)),
        np.eye(3)[[0, 1, 2, *rng.integers(3, size=4)]],
        **{"optimizer": optimizer, "loss": loss, "rate": 0.05, "batch": 1, "in_order": True},
        momentum=0.5 * (seed % 3 == 0),
        dropout=0.3 * (seed % 4 == 1),
        falling_rate=seed % 5 < 2,
        epochs=2,
        **penalties,
    )


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@settings(max_examples=15)
@given(seed=st.integers(0, 10_000), loss=st.sampled_from(list(LOSSES)))
def test_applying_row_after_row_is_training(optimizer, seed, loss):
    project, memory = random_project(seed, optimizer, loss), None
    run, samples = Run(project, record=False), project.samples()
    for row in range(len(samples)):
        sheet = Sheet(project, samples.inputs[row], samples.targets[row], 4, memory, samples, row)
        project, memory = project.with_network(sheet.update.applied()), sheet.update.next
        run.step("row")
        assert project.network.weights == pytest.approx(run.network().weights, rel=1e-6, abs=1e-8)
        assert project.network.biases == pytest.approx(run.network().biases, rel=1e-6, abs=1e-8)


FUNCTIONS = {name: getattr(math, name) for name in ("exp", "tanh", "sin", "cos", "sqrt")} | {
    "π": math.pi,
    "ln": math.log,
    "sign": np.sign,
    "sigmoid": lambda s: 1 / (1 + math.exp(-s)),
    "Φ": lambda s: (1 + math.erf(s / math.sqrt(2))) / 2,
    "φ": lambda s: math.exp(-s * s / 2) / math.sqrt(2 * math.pi),
}


def calculator(text):
    """What a student gets by typing the printed numbers in."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda m: "**" + m[0], text)
    text = text.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹×−", "0123456789*-"))
    text = re.sub(r"\|([^|]+)\|", r"abs(\1)", re.sub(r"√([\d.]+)", r"√(\1)", text))
    for old, new in {"√": "sqrt", "½": "0.5", "≤": "<=", "≥": ">=", "when": "if", ", else": " else"}.items():
        text = text.replace(old, new)
    return eval(text, dict(FUNCTIONS))


@pytest.mark.parametrize("loss", LOSSES)
@settings(max_examples=7)
@given(seed=st.integers(0, 10_000), optimizer=st.sampled_from(list(OPTIMIZERS)), updates=st.integers(0, 7))
def test_the_printed_numbers_give_the_printed_results(loss, seed, optimizer, updates):
    project, memory = random_project(seed, optimizer, loss), None
    samples = project.samples()
    for _ in range(updates + 1):
        sheet = Sheet(project, samples.inputs[0], samples.targets[0], 14, memory, samples, 0)
        memory = sheet.update.next
    lines = [line for step in sheet for line in step.lines if line.numbers]
    assert len(lines) > 15
    for line in lines:
        assert calculator(as_text(line.numbers)) == pytest.approx(
            calculator(line.result), rel=1e-5, abs=1e-7
        ), line


@pytest.mark.parametrize(
    "value, digits, text",
    [(0.3775, 3, "0.378"), (-2.5, 0, "−3"), (0.1 + 0.2, 9, "0.3"), (0.29999, 3, "0.300"), (100, 2, "100"),
     (-1e-9, 2, "0.00"), (math.inf, 2, "∞"), (2e20, 2, "2e20")],
)  # fmt: skip
def test_numbers_are_rounded_as_on_paper(value, digits, text):
    assert places(value, digits) == text


@pytest.mark.parametrize(
    "activation, x, target, options, printed",
    [
        ("step", -1e-5, 1, {}, "1 when −1e−5 ≥ 0, else 0 = 0"),
        ("step_strict", 2e-30, 1, {}, "1 when 2e−30 > 0, else 0 = 1"),
        ("relu", 1e-5, 1, {}, "(1 when 1e−5 > 0, else 0)"),
        ("linear", 1e-20, 0, {"loss": "absolute"}, "sign(1e−20 − 0) = 1"),
        ("linear", 1 - 1e-16, 1, {"loss": "absolute"}, "sign(0.9999999999999999 − 1) = −1"),
        ("linear", 0.999996, 1, {"loss": "hinge"}, "−1 when 1 − 1 × 0.999996 > 0, else 0 = −1"),
        ("linear", 1.00001, 0, {"loss": "huber"}, "when |1.00001 − 0| ≤ 1"),
        ("sigmoid", -12, 1, {}, "−1 × ln(6.1e−6)"),
        ("sigmoid", 50, 0, {}, "max(50, 0) − 0 × 50 + ln(1 + exp(−|50|)) = 50"),
        ("relu", 0.123456, 1, {}, "(1 when 0.1235 > 0, else 0)"),
    ],
)
def test_rounded_numbers_take_the_branch_that_was_taken(activation, x, target, options, printed):
    network = build(["x", Node("y", "output", activation)], [("x", "y", 1)])
    assert printed in "".join(
        written(Sheet(Project(network, training=Settings(**options)), [x], [target]), "text")
    )


def test_a_tiny_weight_and_a_tiny_sum_keep_their_signs():
    network = build(["x", Node("y", "output")], [("x", "y", -1e-7)])
    assert "sign(−1e−7)" in "".join(
        written(Sheet(Project(network, training=Settings(l1=0.5)), [1], [0]), "text")
    )
    sheet = Sheet(Project(edits.change_nodes(network, [1], activation="step")), [1], [0])
    assert sheet[len(sheet) - 1].table[2][3:5] == ["−1e−7", "0"]


def test_the_perceptron_table_runs_until_a_pass_has_no_error():
    network = build(["a", "b", Node("y", "output", "step", bias=-0.2)], [("a", "y", 0.3), ("b", "y", -0.1)])
    project = Project(network, training=Settings(rate=0.1)).with_targets([[0], [0], [0], [1]])
    sheet = sheet_for_row(project, 1)
    table = sheet[len(sheet) - 1].table
    assert table[4] == ["3", "1", "0", "0", "0.1", "1", "−1", "−0.1", "0", "−0.1", "0.2", "−0.1", "−0.3"]
    assert [line[6] for line in table[-4:]] == ["0"] * 4
    a, b, bias = map(calculator, table[-1][-3:])
    assert max(bias, a + bias, b + bias) < 0 <= round(a + b + bias, 9)


def test_step_neurons_show_their_forward_pass_and_say_why_it_stops():
    sheet = Sheet(Project(xor()), [1, 0], [1])
    assert [sheet.kind(place) for place in range(len(sheet))] == ["sum", "value"] * 3 + ["stop"]
    assert sheet.update is None and "no gradient" in sheet[6].message


def test_a_row_without_targets_or_with_an_overflow_stops_too():
    project = Project(layered([1, 1], output_activation="linear"), training=Settings(optimizer="sgd"))
    assert Sheet(project, [1], [np.nan]).obstacle.kind == "no_targets"
    assert "too large" in "".join(written(Sheet(project, [1e200], [0])))
    assert len(Sheet(Project(), [], [])) == 1


def test_a_step_is_found_again_after_an_edit():
    project = Project(layered([2, 2, 1]))
    sheet = Sheet(project, [1, 2], [1])
    edited = Sheet(project.with_network(edits.remove(project.network, edges=[5])), [1, 2], [1])
    assert edited[edited.find(sheet.key(len(sheet) - 2))].title == sheet[len(sheet) - 2].title


def test_names_stay_text():
    name = "<b>$x_[0]⟨0⟩|\\input\n#"
    sheet = Sheet(Project(build([name, Node("y", "output", "step")], [(name, "y", 1)])), [1], [0])
    markdown, latex = ("\n".join(written(sheet, style)) for style in ("markdown", "latex"))
    assert all("<b>" not in line or line.startswith("    ") for line in markdown.splitlines())
    assert latex.isascii() and "\\input" not in latex


def test_rows_count_as_in_the_data():
    project = project_for(layered([1, 1]), [[1], [np.nan], [3]], [[0], [1], [1]])
    assert sheet_for_row(project, 3).inputs.tolist() == [3]
    for number, cause in ((2, "missing value"), (0, "no row 0"), (4, "has 3 rows")):
        with pytest.raises(BadInput, match=cause):
            sheet_for_row(project, number)


@pytest.mark.parametrize("optimizer", list(OPTIMIZERS))
@settings(max_examples=8)
@given(
    seed=st.integers(0, 10_000),
    loss=st.sampled_from(list(LOSSES)),
    batch=st.sampled_from([2, 3, 5, "all"]),
    summed=st.booleans(),
)
@example(seed=73, loss="absolute", batch=2, summed=False)
def test_the_batch_that_holds_a_row_is_worked_as_training_works_it(optimizer, seed, loss, batch, summed):
    project, memory = random_project(seed, optimizer, loss), None
    project = project.but(training=project.training.but(batch=batch, sum=summed))
    run, samples = Run(project, record=False), project.samples()
    while run.epoch == 0:
        run.step("batch")
        row = run.seen - 1
        sheet = Sheet(project, samples.inputs[row], samples.targets[row], 14, memory, samples, row, batch)
        project, memory = project.with_network(sheet.update.applied()), sheet.update.next
        assert project.network.weights == pytest.approx(run.network().weights, rel=1e-6, abs=1e-8)
        assert project.network.biases == pytest.approx(run.network().biases, rel=1e-6, abs=1e-8)
        for line in (line for step in sheet for line in step.lines if line.numbers):
            assert calculator(as_text(line.numbers)) == pytest.approx(
                calculator(line.result), rel=1e-5, abs=1e-7
            )


def test_a_batch_holds_no_test_row_and_has_a_limit(monkeypatch):
    project = project_for(layered([1, 1]), np.arange(50)[:, None], np.arange(50)[:, None] % 2, batch="all")
    project = project.but(training=project.training.but(test_share=0.2))
    test = project.samples().test
    sheet = sheet_for_row(project, test.argmin() + 1)
    assert sheet.update.batch.numbers.tolist() == (np.flatnonzero(~test) + 1).tolist()
    assert "… 8 more) / 40" in "".join(written(sheet))
    with pytest.raises(BadInput, match="test row"):
        sheet_for_row(project, test.argmax() + 1)
    monkeypatch.setattr("neurodraft.core.analysis.working.update.MAX_GRADIENTS", 3 * 40 - 1)
    with pytest.raises(BadInput, match="limit is 39"):
        sheet_for_row(project, test.argmin() + 1)


def test_a_long_working_is_abridged_and_says_so(monkeypatch):
    sheet = Sheet(Project(layered([5, 2, 1])), [1, 2, 3, 4, 5], [1])
    monkeypatch.setattr("neurodraft.core.analysis.working.writing.MAX_STEPS", len(sheet))
    whole = list(written(sheet))
    monkeypatch.setattr("neurodraft.core.analysis.working.writing.MAX_STEPS", len(sheet) - 1)
    opening, *rest = written(sheet)
    assert f"leaves out 8 of {len(sheet)} steps" in opening and "leaves out" not in whole[0]
    assert rest == [text for text in whole[1:] if not re.search("weight from x[45] ", text)]
    assert list(written(sheet, unabridged=True)) == whole
