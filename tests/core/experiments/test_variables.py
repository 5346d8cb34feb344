import pytest

from neurodraft.core import BadInput
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.experiment import Sweep
from neurodraft.core.experiments.running import SweepRunner
from neurodraft.core.experiments.suggestions import suggestion
from neurodraft.core.experiments.variables import NAMES, check_sweep, vary


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("hidden", "2; 3; 8,8", "2 3 8,8"),
        ("hidden", "2, 3, 4,", "2 3 4"),
        ("hidden", "none 4-4 8x8 1..3", "0 4,4 8,8 1 2 3"),
        ("hidden", "1..64 x4", "1 4 16 64"),
        ("rows", "10 to 40 by 10", "10 20 30 40"),
        ("rate", "0.001..1", "0.001 0.003 0.01 0.03 0.1 0.3 1"),
        ("rate", "0,5; 1e-3; 1/4; 0.5", "0.5 0.001 0.25"),
        ("rate", "0.1,0.2", "0.1 0.2"),
        ("momentum", "0..0.9 by 0.3", "0 0.3 0.6 0.9"),
        ("dropout", "0..0.5", "0 0.1 0.2 0.3 0.4 0.5"),
        ("batch", "1,2,4 ALL", "1 2 4 all"),
        ("epochs", "1,000; 1e4", "1000 10000"),
        ("l2", "0 auto", "0 auto"),
        ("in-order", "no yes", "no yes"),
        ("optimizer", "SGD, adam", "sgd adam"),
        ("activation", "tanh relu", "tanh relu"),
    ],
)
def test_lists_and_ranges_are_read_as_typed(name, text, values):
    assert vary(name, text).values == tuple(values.split())
    assert vary(name, "; ".join(values.split())).values == tuple(values.split())


def test_python_values_are_taken_as_they_are():
    assert vary("hidden", 2, (8, 8), ()).values == ("2", "8,8", "0")
    assert vary("sum", False, True).values == ("no", "yes")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("raet", "1", "Did you mean “rate”"),
        ("test-share", "0.1", "Test rows take no part"),
        ("rate", "", "at least one value"),
        ("rate", "fast", "“fast” is not a value"),
        ("rate", "-1", "0 or more"),
        ("rate", "1..0.1", "lower number to a higher"),
        ("rate", "0..1 x2", "start above 0"),
        ("rate", "0..1 by 0", "step above 0"),
        ("epochs", "1..1000000000", "over 50 values"),
        ("epochs", "2.5", "not a value"),
        ("hidden", "4,0", "layer of no neurons"),
        ("optimizer", "adamm", "Did you mean “adam”"),
    ],
)
def test_bad_values_name_their_cause(name, text, cause):
    with pytest.raises(BadInput, match=cause):
        vary(name, text)


@pytest.mark.parametrize(
    ("sweep", "cause"),
    [
        (Sweep(seeds=10**12), "limit is 10,000"),
        (Sweep(seeds=0), "at least one seed"),
        (Sweep(folds=1), "at least 2 folds"),
        (Sweep((vary("rate", 1), vary("rate", 2))), "varied twice"),
    ],
)
def test_bad_sweeps_are_refused(sweep, cause):
    with pytest.raises(BadInput, match=cause):
        check_sweep(sweep)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("data", ["circle", "sine"])
def test_every_suggestion_can_be_run(name, data):
    project = project_for_data(generate(data), [3]).with_settings(validation_share=0.2)
    varied = vary(name, suggestion(name, project, project.samples()))
    assert len(SweepRunner(project, Sweep((varied,))).experiment.sweep.combinations) >= 2
