"""Why a trained network has stopped short, found by trial runs that each change one thing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Bools, Floats
from ...engine.parameters import learners
from ...network import Network, edits
from ...network.layout import tidy
from ...network.node import new_id
from ...network.starts import is_untrained, randomize
from ...project import Project
from ...settings import ResolvedSettings
from ...text import counted, exact, short
from ...training.defaults import l2_for
from ...training.guard import with_best_l2
from ...training.many_runs import RunPlan, train_many
from ...training.obstacles import obstacles
from ...training.scores import Scorer, blank_network
from .case import Case, Problem, afresh, with_settings

_UPDATES, _MIN_UPDATES = 4_000, 1_000
_WORK = 4e8
"""The runs of one trial multiply at most this many weights and values."""
_STARTS, _MIN_STARTS = 16, 3
_BETTER = 0.6
"""A trial is clearly better when it leaves at most this share of the loss."""
_SETTLED = 0.9
"""Training has stalled when going on leaves at least this share of the loss."""
_SMALL_LOSS = 0.05
"""This share of the loss of a network that knows nothing needs no explanation."""


class _Trials:
    def __init__(self, case: Case, settings: ResolvedSettings, updates: int, starts: int) -> None:
        self._case, self._updates, self._starts = case, updates, starts
        self.settings = replace(settings, decay_updates=updates if settings.decay_updates else 0)
        self._scorer = Scorer(case.network, case.sample, settings.loss)
        self.now = self._scorer(case.network)
        self.blank = self._scorer(blank_network(case.network)).loss

    def losses(self, starts: Sequence[Network], **changes: float) -> Floats:
        """Train each start, and return its training loss and its test loss. The shape is (starts, 2)."""
        plans = [RunPlan(start, replace(self.settings, **changes), updates=self._updates) for start in starts]
        found = np.full((len(starts), 2), np.inf)
        for place, network in enumerate(train_many(self._case.sample, plans, lambda _: self._case.tick())):
            if network:
                score = self._scorer(network)
                found[place] = score.loss, score.test_loss or 0
        return np.where(np.isnan(found), np.inf, found)

    def fresh(self, network: Network, **changes: float) -> Floats:
        """Like `losses`, from fresh weights with the seeds from the project's on."""
        seeds = range(self.settings.seed, self.settings.seed + self._starts)
        return self.losses([randomize(network, seed) for seed in seeds], **changes)

    def better(self, losses: Floats) -> Bools:
        """Mark the runs that do clearly better. One that only fits noise does worse on the test rows."""
        return (losses[:, 0] < _BETTER * self.now.loss) & (losses[:, 1] <= (self.now.test_loss or 0))


def stalled(case: Case) -> Iterator[Problem]:
    network, exercise = case.network, case.project.exercise
    if (
        not case.learning
        or case.targets is None
        or is_untrained(network)
        or (exercise and not exercise.training)
    ):
        return
    if case.settings.optimizer == "perceptron" or any(o.blocks for o in obstacles(case.project, case.rows)):
        return
    affordable = int(_WORK / (case.settings.batch * max(len(network.weights), 1)))
    updates = min(_UPDATES, affordable // _MIN_STARTS)
    if updates < _MIN_UPDATES:
        return
    assert case.data
    settings = with_best_l2(network, case.data, case.settings, lambda _: case.tick())
    trials = _Trials(case, settings, updates, min(affordable // updates, _STARTS))
    if not _SMALL_LOSS * trials.blank < trials.now.loss < np.inf:
        return
    same = trials.fresh(network)
    problem = _wrong_setting(case, trials, same)
    if not problem and trials.losses([network])[0, 0] > _SETTLED * trials.now.loss:
        problem = _local_minimum(case, trials, same) or _too_small(case, trials)
    if problem:
        yield problem


def _wrong_setting(case: Case, trials: _Trials, same: Floats) -> Problem | None:
    """Blame a setting if most fresh starts do clearly better without it than most do with it."""
    saved, settings, usual = case.project.training, trials.settings, case.usual_rate
    suspects: list[tuple[str, str, str, str, dict[str, float]]] = []
    if saved.rate is not None and not usual / 2 < settings.rate < usual * 2:
        high = settings.rate > usual
        why = "Each step overshoots." if high else "Each step is so short that the weights hardly move."
        title = f"The rate is too {'high' if high else 'low'}"
        suspects.append(("rate", title, why, f"at a rate of {exact(usual)}", {"rate": usual}))
    if penalties := [name for name in ("l1", "l2") if getattr(saved, name) not in (None, 0, "auto")]:
        names = " and ".join(penalties).upper()
        why = "The weights are pulled towards 0 so hard that the network cannot fit its rows."
        suspects.append(
            ("penalty", f"Too much {names}", why, f"without {names}", dict.fromkeys(penalties, 0.0))
        )
    for kind, title, why, change, changes in suspects:
        losses = trials.fresh(case.network, **changes)
        before, after = np.median(same[:, 0]), np.median(losses[:, 0])
        # Without a penalty, the training loss also falls by fitting noise.
        helps = trials.better(losses).mean() >= 0.5 if kind == "penalty" else after < trials.now.loss
        if helps and after < _BETTER * before:
            why += (
                f" In short trials from fresh weights, the loss came to about {short(float(before), 2)} "
                f"as things are, and to {short(float(after), 2)} {change}."
            )
            seed = settings.seed + int(losses[:, 0].argmin())
            fix = partial(_restarted, seed=seed, **changes)
            nodes = np.flatnonzero(learners(case.network))
            return case.problem(kind, title, why, nodes, {f"Start afresh {change}": fix})
    return None


def _local_minimum(case: Case, trials: _Trials, same: Floats) -> Problem | None:
    if not (better := trials.better(same)).any():
        return None
    best = int(np.where(better, same[:, 0], np.inf).argmin())
    why = (
        f"The loss is {short(trials.now.loss)}, and no small change of the weights lowers it much, so more "
        f"epochs will not help. The network can do better: {better.sum()} of {len(same)} trials from "
        f"other weights did, and one came to {short(float(same[best, 0]), 2)}."
    )
    fixes = {"Start from other weights": partial(_restarted, seed=trials.settings.seed + best)}
    nodes = np.flatnonzero(learners(case.network))
    return case.problem("local_minimum", "Stuck in a local minimum", why, nodes, fixes)


def _too_small(case: Case, trials: _Trials) -> Problem | None:
    hidden, settings = case.structure.hidden, trials.settings
    if not len(hidden) or case.project.exercise:
        return None
    # The guard chose its L2 for the small network, which may have had nothing to gain from a weak one.
    l2 = (
        min(settings.l2, l2_for(0.3, len(case.rows), settings))
        if settings.l2_source == "chosen"
        else settings.l2
    )
    wider = _widened(case.network)
    losses = trials.fresh(wider, l2=l2)
    if trials.better(losses).mean() < 0.5:
        return None
    why = (
        f"This is underfitting. No trial from other weights got the loss far below {short(trials.now.loss)}. "
        f"With {counted(len(wider.structure.hidden), 'hidden neuron')} in place of {len(hidden):,}, "
        f"it came to about {short(float(np.median(losses[:, 0])), 2)}."
    )
    seed = settings.seed + int(losses[:, 0].argmin())
    fixes = {"Add neurons, and start afresh": lambda project: _restarted(project.with_network(wider), seed)}
    return case.problem("too_small", "Too few neurons", why, hidden, fixes)


def _widened(network: Network) -> Network:
    """Give each hidden neuron two copies, which are wired like it."""
    hidden, nodes, namer = network.structure.hidden, list(network.nodes), edits.Namer(network.nodes)
    originals = np.concatenate([np.arange(len(nodes)), hidden, hidden])
    for index in originals[len(nodes) :].tolist():
        nodes.append(network.nodes[index].but(name=namer.for_kind("hidden"), id=new_id(), bias_locked=False))
    copies = [np.flatnonzero(originals == index).tolist() for index in range(len(network.nodes))]
    edges = zip(network.sources.tolist(), network.targets.tolist(), strict=True)
    new = [
        (a, b)
        for source, target in edges
        for a in copies[source]
        for b in copies[target]
        if (a, b) != (source, target)
    ]
    sources, targets = np.array(new, np.intp).reshape(-1, 2).T
    return tidy(
        network.rebuilt(
            nodes,
            np.append(network.sources, sources),
            np.append(network.targets, targets),
            np.append(network.weights, np.zeros(len(new))),
            np.append(network.locked, np.zeros(len(new), bool)),
        )
    )


def _restarted(project: Project, seed: int, **settings: float) -> Project:
    return afresh(with_settings(project, **settings), seed)
