"""An exercise: a task, and the rules that an answer must keep."""

import math
from collections.abc import Iterable
from typing import Any

import msgspec

from .errors import BadInput, unknown
from .formulas.activations import ACTIVATIONS, Activation
from .formulas.own_activations import own_activation
from .network.node import Scaling
from .settings import Settings

MAX_TASK_CHARACTERS = 20_000


class Terminal(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An input or an output as the teacher had it. The fields are those of `Node`."""

    name: str
    column: str
    category: str | None = None
    other: str | None = None
    scaling: Scaling | None = None
    rare: tuple[str, ...] = ()
    fill: float | None = None


class Exercise(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A rule that is None does not apply."""

    title: str = ""
    task: str = ""
    """Markdown."""
    training: bool = True
    """Whether Train and Solve are offered."""
    least_right: float | None = None
    """The share of rows that must be right. With neither this nor `most_loss`, all must be."""
    most_loss: float | None = None
    most_hidden: int | None = None
    most_layers: int | None = None
    """Hidden layers."""
    most_edges: int | None = None
    """Not counting those that only carry a bias."""
    activations: tuple[str, ...] | None = None
    products: bool = False
    """Whether product neurons and max neurons are allowed beside `activations`."""
    whole_weights: bool = False
    features: bool = False
    """Whether students may add features beside a rule on how the network is built."""

    # A student can edit the network and the settings, so what marking needs of the teacher's is kept here.
    loss: str | None = None
    inputs: tuple[Terminal, ...] = ()
    outputs: tuple[Terminal, ...] = ()
    slopes: tuple[float, ...] = ()
    """Those of the teacher's leaky ReLUs, which the rules accept beside the usual one."""
    formulas: tuple[tuple[str, str], ...] = ()
    """The name and the formula of each of the teacher's own activations that `activations` allows."""
    given_features: tuple[str, ...] = ()
    """The teacher's features, as `feature_keys` writes them. They are always allowed."""

    answer: bool = False
    """The project is someone's work on the exercise, and not the file that was handed out."""

    @property
    def share(self) -> float | None:
        """The share of rows that must be right, or None when only the loss counts."""
        return 1.0 if self.least_right is None and self.most_loss is None else self.least_right

    @property
    def activation_table(self) -> dict[str, Activation]:
        """The built-in activations and the teacher's own."""
        return ACTIVATIONS | {name: own_activation(name, formula) for name, formula in self.formulas}

    def but(self, **fields: Any) -> "Exercise":
        return msgspec.structs.replace(self, **fields)

    def check(self, own: Iterable[str] = ()) -> None:
        """Raise `BadInput` for a rule that is unknown or out of range. It may also name `own` activations."""
        if len(self.task) > MAX_TASK_CHARACTERS:
            raise BadInput(
                f"The task has {len(self.task):,} characters, and the limit is {MAX_TASK_CHARACTERS:,}."
            )
        if self.least_right is not None and not 0 < self.least_right <= 1:
            raise BadInput(
                f"The share of rows right must be above 0% and at most 100%, not {100 * self.least_right:g}%."
            )
        if self.most_loss is not None and not 0 <= self.most_loss < math.inf:
            raise BadInput(f"The limit on the loss must be a finite number, 0 or more, not {self.most_loss}.")
        sizes = {"hidden neurons": self.most_hidden, "layers": self.most_layers, "edges": self.most_edges}
        for title, most in sizes.items():
            if most is not None and not 0 <= most <= 10**9:
                raise BadInput(f"The limit on {title} must be a whole number from 0 to {10**9:,}.")
        if self.activations == ():
            raise BadInput("The exercise allows no activation at all. Allow at least one.")
        known = [*self.activation_table, *own]
        for name in self.activations or ():
            if name not in known:
                raise BadInput(unknown("activation", name, known))
        if any(end.scaling and not end.scaling.scale > 0 for end in self.inputs + self.outputs):
            raise BadInput("Each scale in an exercise must be above 0.")
        Settings(loss=self.loss).check()
