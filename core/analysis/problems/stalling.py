"""Why training gets no further, found by trial runs that each change one thing."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Floats
from ...engine.parameters import learners
from ...network.layer_edits import duplicate
from ...network.layout import tidy
from ...network.map_layers import map_layers
from ...network.starts import is_untrained
from ...project import Project
from ...text import exact, short
from ...training.defaults import l2_for, resolve
from ...training.obstacles import obstacles
from .case import Case, Problem
from .trials import CLEARLY_BETTER, Trials, usual_loss

_MIN_UPDATES = 1_000
"""Shorter trials can show that a rate is too high, and nothing else."""
_SETTLED = 0.9
"""Training has stalled when going on leaves at least this share of the loss."""
_SMALL_LOSS = 0.05
"""This share of the loss of a network that knows nothing needs no explanation."""


def stalled(case: Case) -> Iterator[Problem]:
    network, exercise, trained = case.network, case.project.exercise, not is_untrained(case.network)
    if not case.learning or case.settings.optimizer == "perceptron" or (exercise and not exercise.training):
        return
    if not (trained or case.project.training.rate) or any(
        o.blocks for o in obstacles(case.project, case.sample)
    ):
        return
    trials = Trials(case)
    if trials.now.loss <= _SMALL_LOSS * trials.blank:
        return
    same, telling = trials.fresh(network), trained and trials.updates >= _MIN_UPDATES
    problem = _wrong_rate(case, trials, same, telling)
    if telling and not problem:
        problem = _too_much_penalty(case, trials, same)
    if telling and not problem and trials.losses([network])[0, 0] > _SETTLED * trials.now.loss:
        problem = _local_minimum(case, trials, same) or _too_small(case, trials)
    if problem:
        yield problem


def _wrong_rate(case: Case, trials: Trials, same: Floats, may_be_low: bool) -> Problem | None:
    """Blame the user's rate if most fresh starts do clearly better at the usual one, or at a lower one."""
    now, usual = trials.settings.rate, resolve(case.project.with_settings(rate=None), case.data).rate
    if case.project.training.rate is None:
        return None
    rates = [usual] if now > 2 * usual or (may_be_low and now < usual / 2) else []
    if not usual_loss(same) < trials.blank:
        rates += [float(f"{min(now, usual) / 10**power:.1g}") for power in (1, 3, 5)]
    for rate in rates:
        losses = trials.fresh(case.network, rate=rate)
        if (
            usual_loss(losses) < CLEARLY_BETTER * usual_loss(same)
            and not usual_loss(losses) > trials.now.loss
        ):
            title = f"The rate is too {'high' if rate < now else 'low'}"
            why = (
                "Each step overshoots."
                if rate < now
                else "Each step is so short that the weights hardly move."
            )
            problem = _blame(
                case, trials, "rate", title, why, f"at a rate of {exact(rate)}", same, losses, rate=rate
            )
            keep = {f"Use a rate of {exact(rate)}": partial(Project.with_settings, rate=rate)}
            # Too high a rate can wreck the weights, so that no rate helps them.
            helps = trials.losses([case.network], rate=rate)[0, 0] < CLEARLY_BETTER * trials.now.loss
            return replace(problem, fixes={**keep, **problem.fixes}) if helps else problem
    return None


def _too_much_penalty(case: Case, trials: Trials, same: Floats) -> Problem | None:
    off = {
        name: 0.0 for name in ("l1", "l2") if getattr(case.project.training, name) not in (None, 0, "auto")
    }
    if not off:
        return None
    losses, names = trials.fresh(case.network, **off), " and ".join(off).upper()
    if trials.better(losses).mean() < 0.5 or usual_loss(losses) > CLEARLY_BETTER * usual_loss(same):
        return None
    why = "The weights are pulled towards 0 so hard that the network cannot fit its rows."
    return _blame(case, trials, "penalty", f"Too much {names}", why, f"without {names}", same, losses, **off)


def _blame(
    case: Case,
    trials: Trials,
    kind: str,
    title: str,
    why: str,
    change: str,
    same: Floats,
    other: Floats,
    **settings: float,
) -> Problem:
    outcome = f"came to about {short(usual_loss(same), 2)}" if usual_loss(same) < 1e6 else "blew up"
    why += f" In short trials the loss {outcome}, and {change} it came to {short(usual_loss(other), 2)}."
    fix = partial(_restarted, seed=trials.best_seed(other), **settings)
    return case.problem(
        kind, title, why, np.flatnonzero(learners(case.network)), {f"Start afresh {change}": fix}
    )


def _local_minimum(case: Case, trials: Trials, same: Floats) -> Problem | None:
    if not (better := trials.better(same)).any():
        return None
    why = (
        f"The loss is {short(trials.now.loss)}, and no small change of the weights lowers it much, so more "
        f"epochs will not help. The network can do better: {better.sum()} of {len(same)} trials from "
        f"other weights did, and one came to {short(float(same[:, 0].min()), 2)}."
    )
    fixes = {"Start from other weights": partial(_restarted, seed=trials.best_seed(same))}
    nodes = np.flatnonzero(learners(case.network))
    return case.problem("local_minimum", "Stuck in a local minimum", why, nodes, fixes)


def _too_small(case: Case, trials: Trials) -> Problem | None:
    hidden, l2 = case.structure.hidden, trials.settings.l2
    if not len(hidden) or case.project.exercise or case.structure.has_parts or map_layers(case.network):
        return None  # copies of the hidden neurons would break these, or their rules
    if trials.settings.l2_source == "chosen":
        # The guard chose it for the small network, which may have had nothing to gain from a weak one.
        l2 = min(l2, l2_for(0.3, len(case.rows), trials.settings))
    wider = duplicate(duplicate(case.network, hidden), hidden)
    losses = trials.fresh(wider, l2=l2)
    if trials.better(losses).mean() < 0.5:
        return None
    if usual_loss(losses) > CLEARLY_BETTER * usual_loss(trials.fresh(case.network, l2=l2)):
        return None  # it was not the neurons that helped
    why = (
        f"This is underfitting. No trial from other weights got the loss far below {short(trials.now.loss)}. "
        f"With {len(wider.structure.hidden):,} hidden neurons in place of {len(hidden):,}, "
        f"it came to about {short(usual_loss(losses), 2)}."
    )
    seed = trials.best_seed(losses)
    fixes = {
        "Add neurons, and start afresh": lambda project: _restarted(project.with_network(tidy(wider)), seed)
    }
    return case.problem("too_small", "Too few neurons", why, hidden, fixes)


def _restarted(project: Project, seed: int, **settings: float) -> Project:
    return project.with_settings(**settings).with_fresh_weights(seed)
