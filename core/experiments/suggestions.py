"""Values that are worth trying first, for each thing that a sweep can vary."""

from contextlib import suppress
from dataclasses import replace

from ..data.samples import Samples
from ..errors import BadInput
from ..network.layer_specs import Convolution
from ..network.map_layers import hidden_specs
from ..project import Project
from ..text import exact
from ..training.defaults import resolve
from ..training.folds import fewest_rows_to_learn
from ..training.targets import loss_targets
from .variables import key_of

_USUAL = {
    "activation": "sigmoid; tanh; relu",
    "optimizer": "sgd; rmsprop; adam",
    "rate": "0.001..1",
    "l1": "0; 0.0001; 0.001; 0.01",
    "l2": "0; 0.0001; 0.001; 0.01; 0.1",
    "dropout": "0; 0.1; 0.25; 0.5",
    "validation_share": "0.1; 0.2; 0.3",
    "patience": "5; 20; 100",
    "start": "xavier; he; uniform; zero",
}


def suggestion(name: str, project: Project, samples: Samples | None, folds: int = 0) -> str:
    """Suggest a list of values that suits the project, as text that `vary` reads."""
    key, rows = key_of(name), int(samples.training.sum()) if samples else 100
    if samples and key in ("rows", "batch"):
        rows = fewest_rows_to_learn(samples, folds)
    if key == "hidden":
        first, *rest = hidden_specs(project.network) or [0]
        if isinstance(first, Convolution):
            counts = sorted({1, 2, 4, 8, first.filters})
            return "; ".join(",".join(map(str, [replace(first, filters=n), *rest])) for n in counts)
        return "2; 3; 4; 8" if rows <= 16 else "1; 2; 4; 8; 16"
    if key == "rows":
        return "; ".join(map(str, sorted({max(rows // part, 1) for part in (16, 8, 4, 2, 1)})))
    if key == "batch":
        return "; ".join([*(str(size) for size in (1, 4, 16, 64, 256) if rows / 2000 < size < rows), "all"])
    if key == "momentum":  # without an optimizer, a momentum of 0 would bring Adam in place of SGD
        return "0; " * bool(project.training.optimizer) + "0.5; 0.9; 0.99"
    if key == "epochs":
        usual = resolve(project, samples).epochs if samples else 1000
        return "; ".join(map(exact, sorted({max(usual // part, 1) for part in (100, 30, 10, 3, 1)})))
    if key == "loss":
        with suppress(BadInput):
            if samples:
                loss_targets(project.network, samples, "cross_entropy")
                return "squared; cross_entropy"
        return "squared; absolute; huber"
    return _USUAL.get(key, "no; yes")
