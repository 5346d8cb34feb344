"""What is remembered of each run, to compare it with others: its name, and its curves as a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..formulas.losses import LOSSES
from ..formulas.optimizers import OPTIMIZERS
from ..project import Project
from ..settings import ResolvedSettings
from ..text import csv_text, exact, percent

if TYPE_CHECKING:
    from .curves import Curves


@dataclass(eq=False)
class RunRecord:
    number: int
    settings: ResolvedSettings
    setting_texts: dict[str, str]
    """From `describe_run`."""
    solve: bool = False
    """Whether it was Solve. Then `epochs` counts steps, and only the loss and L2 in `settings` apply."""
    epochs: float = 0
    curves: "Curves | None" = None
    diverged: bool = False
    best_epoch: int | None = None


def describe_run(
    project: Project, settings: ResolvedSettings, solve: bool = False, after: int | None = None
) -> dict[str, str]:
    """Put in words each thing in which runs can differ. `after` is the run whose weights it starts from."""
    network, saved = project.network, project.training
    structure, patience = network.structure, settings.patience
    activations = dict.fromkeys(structure.activations[node] for node in structure.hidden_neurons.tolist())
    texts = {
        "layers": "-".join(str(len(layer)) for layer in structure.layers),
        "activation": "/".join(activations),
        "features": "/".join(network.names(structure.features)),
        "loss": LOSSES[settings.loss].title,
        "l2": f"L2 {exact(settings.l2) if settings.l2_source == 'given' else 'auto'}",
        "validation": f"validation {percent(saved.validation_share)}" * bool(saved.validation_share),
        "test": f"test {percent(saved.test_share or 0)}",
        "rows": f"{len(project.data or ()):,} rows",
        "seed": f"seed {settings.seed}",
        "start": f"after run {after}" if after else "",
    }
    if solve:
        return texts
    return {
        "optimizer": OPTIMIZERS[settings.optimizer].short_title or OPTIMIZERS[settings.optimizer].title,
        "rate": f"rate {exact(settings.rate)}" + " falling" * bool(settings.decay_updates),
        "momentum": f"momentum {exact(settings.momentum)}",
        "batch": f"batch {settings.batch:,}" + " summed" * settings.sum + " in order" * settings.in_order,
        "l1": f"L1 {exact(settings.l1)}",
        "dropout": f"dropout {exact(settings.dropout)}",
        "patience": f"patience {patience:,}" if patience else "keep best" * settings.keep_best,
    } | texts


def run_names(records: Sequence[RunRecord]) -> dict[RunRecord, str]:
    """Name each run by its number, and by what differs among the runs of its kind: Train or Solve."""
    names = {}
    for solve in (False, True):
        alike = [record for record in records if record.solve == solve]
        keys = alike[0].setting_texts if alike else ()
        differing = [key for key in keys if len({record.setting_texts[key] for record in alike}) > 1]
        for record in alike:
            words = ", ".join(filter(None, ["Solve" * solve, *map(record.setting_texts.get, differing)]))
            names[record] = f"Run {record.number}" + f": {words}" * bool(words)
    return names


def curves_as_csv(records: Sequence[RunRecord]) -> str:
    """Write a row for each point of each run. Solve's steps go in the column of epochs."""
    names, drawn = run_names(records), [(record, record.curves) for record in records if record.curves]
    used = [
        field
        for field in (drawn[0][1]._fields[1:] if drawn else ())
        if any(np.isfinite(getattr(curves, field)).any() for _, curves in drawn)
    ]
    rows: list[list[str | float | None]] = [["run", "name", "epoch", *used]]
    for record, curves in drawn:
        for point in np.column_stack([getattr(curves, field) for field in ("epochs", *used)]).tolist():
            rows.append([record.number, names[record], *(None if np.isnan(x) else x for x in point)])
    return csv_text(rows)
