"""The project: everything that one file holds, as one immutable value."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from .data import truth
from .data.adoption import adopt
from .data.dataset import Dataset
from .data.learnt import Learnt, RowMatcher
from .data.samples import Samples, samples, wiring
from .errors import BadInput
from .exercise import Exercise
from .experiment import Experiment
from .network import Network
from .network.layers import describe, fixed_edges
from .network.parts.linking import follow_edit
from .network.starts import randomize
from .settings import Settings
from .signature import Signature
from .text import counted

_learnt_by: WeakKeyDictionary[Network, Learnt] = WeakKeyDictionary()
"""The rows behind each network that training has made, for whichever project takes that network."""


@dataclass(frozen=True, eq=False)
class Project:
    network: Network = field(default_factory=Network)
    data: Dataset | None = None
    training: Settings = field(default_factory=Settings)
    exercise: Exercise | None = None
    notes: str = ""
    signed: bool = False
    """Whether the truth table runs over ±1 instead of 0 and 1."""
    learnt: Learnt = ()
    """The rows that these weights have learnt, from this data or any other. None is ever a test row."""
    experiment: Experiment | None = None
    """The last sweep, and its results."""
    signature: Signature | None = None
    """The inputs and outputs of the ONNX model that the network was imported from."""

    def __repr__(self) -> str:
        rows = f", with {counted(len(self.data), 'row')} of data" if self.data else ""
        return f"<Project {describe(self.network)}{rows}>"

    def _repr_png_(self) -> bytes:
        """Give Jupyter the figure to show."""
        from .notebook.display import figure

        return figure(self)

    def but(self, **fields: Any) -> "Project":
        return replace(self, **fields)

    @property
    def may_train(self) -> bool:
        """Whether Train and Solve are offered. An exercise may ask for weights that are set by hand."""
        return not self.exercise or self.exercise.training

    def with_settings(self, **settings: Any) -> "Project":
        """Change some of the training settings."""
        return self.but(training=self.training.but(**settings))

    def with_network(self, network: Network) -> "Project":
        """Take an edited network. Linked parts follow the edit, and the data stays with its nodes.

        A network that comes from training brings its learnt rows along.
        """
        learnt, project = _learnt_by.get(network), self._with_edit(network)
        return project if learnt is None or network is self.network else project.but(learnt=learnt)

    def _with_edit(self, network: Network) -> "Project":
        network = follow_edit(self.network, network)
        if network is self.network:
            return self
        if self.data is None or network.structure is self.network.structure:
            return self.but(network=network)
        if self.data.truth_table:
            return self.but(network=network, data=truth.follow(self.data, self.network, network, self.signed))
        network, learnt = adopt(network, self.data), self.learnt
        if learnt and wiring(network, self.data) != wiring(self.network, self.data):
            with suppress(BadInput):  # a network that cannot read its data learns nothing new
                learnt = RowMatcher(network, self.data).after_rewiring(
                    learnt, RowMatcher(self.network, self.data)
                )
        return self.but(network=network, learnt=learnt)

    def with_table(self, network: Network, data: Dataset) -> "Project":
        """Take other data, and the network as it is bound to that. Rounded learnt rows stay learnt."""
        learnt = self.learnt
        if learnt and self.data is not None:
            with suppress(BadInput):  # a network that cannot read a table has learnt none of it
                before = RowMatcher(self.network, self.data)
                learnt = RowMatcher(network, data).after_other_table(learnt, before)
        return self.but(network=network, data=data, learnt=learnt)

    def with_learnt_rows(self, used: Samples | None = None) -> "Project":
        """Mark the training rows as learnt, for a run that is starting. Pass the samples if you have them."""
        if self.data is None:
            return self
        used, rows = self.samples() if used is None else used, RowMatcher(self.network, self.data)
        marked = rows.find(self.learnt)
        validated = rows.find_validated(self.learnt)
        validated[used.rows[used.validation & ~marked[used.rows]]] = True
        validated[used.rows[used.training]] = False
        # Validation rows choose the best epoch, so they are no fair test either.
        marked[used.rows[~used.test]] = True
        learnt = rows.remember(self.learnt, marked, validated)
        return self if learnt is self.learnt else self.but(learnt=learnt)

    def taught(self, network: Network) -> Network:
        """Note that training made `network` from this project's learnt rows, and return it."""
        _learnt_by[network] = self.learnt
        return network

    def count_learnt_validation_rows(self, used: Samples) -> int:
        """Count the validation rows that an earlier run has trained on."""
        if self.data is None or not (self.learnt and used.validation.any()):
            return 0
        rows = RowMatcher(self.network, self.data)
        return int(
            (rows.find(self.learnt) & ~rows.find_validated(self.learnt))[used.rows[used.validation]].sum()
        )

    def with_weights_of(self, other: "Project") -> "Project":
        """Take the weights and biases of a project with the same wiring, and its learnt rows."""
        ours, network = self.network, other.network
        if network.structure is not ours.structure or network.positions is not ours.positions:
            network = ours.with_parameters(network.weights, network.biases)
        return self.but(network=network, learnt=other.learnt)

    def with_fresh_weights(self, seed: int | None = None, start: str | None = None) -> "Project":
        """Draw the unlocked weights afresh. The learnt rows are forgotten, unless a lock keeps a weight."""
        seed = (self.training.seed or 0) if seed is None else seed
        network = self.network
        kept = (network.locked & ~fixed_edges(network)).any() or network.structure.bias_locked.any()
        return self.but(network=randomize(network, seed, start), learnt=self.learnt if kept else ())

    def with_targets(self, targets: ArrayLike) -> "Project":
        """Take a truth table of shape (2ⁿ, outputs) as its data. NaN is no target."""
        return self.but(data=truth.truth_table(self.network, targets, self.signed))

    def with_signed(self, signed: bool) -> "Project":
        """Run the truth table over ±1, or over 0 and 1. Typed targets that meant off still do."""
        project = self.but(signed=signed)
        if self.data is None or not self.data.truth_table or signed == self.signed:
            return project
        targets = truth.truth_targets(self.network, self.data)
        before, after = (0.0, -1.0) if signed else (-1.0, 0.0)
        return project.with_targets(np.where(targets == before, after, targets))

    def samples(self) -> Samples:
        """Read the data as the network sees it, with the project's split."""
        if self.data is None:
            raise BadInput("There is no data yet. Type targets into the table, or open a data file.")
        share, seed, split_copies, validation_share = self._split
        learnt = RowMatcher(self.network, self.data).find(self.learnt) if share and self.learnt else None
        return samples(self.network, self.data, share, seed, learnt, split_copies, validation_share)

    @property
    def samples_key(self) -> object:
        """A value that stays equal for as long as `samples` would give the same result."""
        if self.data is None:
            return None
        learnt = self.learnt if self.training.test_share else ()
        return self.data, self._split, learnt, wiring(self.network, self.data)

    @property
    def _split(self) -> tuple[float, int, bool, float]:
        saved = self.training
        return (
            saved.test_share or 0,
            saved.split_seed or 0,
            bool(saved.split_copies),
            saved.validation_share or 0,
        )


Edit = Callable[[Project], Project]
"""A pure function. It may be called more than once, and may raise `BadInput`."""


def on_network(edit: Callable[[Network], Network]) -> Edit:
    """Turn an edit of a network into one of its project."""
    return lambda project: project.with_network(edit(project.network))
