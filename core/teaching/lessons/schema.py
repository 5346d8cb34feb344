"""The keys of a lesson file, as types that msgspec checks. docs/reference/lessons.md describes them."""

import math
from typing import Annotated, Literal

import msgspec

from ...settings import Settings

Button = Literal["train", "step", "solve", "separable", "run_experiment"]
"""The commands that "Show me" can press, by their names in the window."""
Tab = Literal[
    "Network",
    "Experiment",
    "Table",
    "Training",
    "Working",
    "Problems",
    "Regions",
    "Hidden space",
    "Weights",
    "Loss surface",
    "Pictures",
    "Copy",
]

_Number = Annotated[float, msgspec.Meta(ge=-1e100, le=1e100)]
_Count = Annotated[int, msgspec.Meta(ge=0)]
NumberRows = list[list[_Number]]


class _LessonTable(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Range(_LessonTable, frozen=True):
    least: _Number = -math.inf
    most: _Number = math.inf

    def __contains__(self, value: float) -> bool:
        return self.least <= value <= self.most


class Neuron(_LessonTable, frozen=True, rename={"sources": "from"}):
    """What is left out stays as it is."""

    activation: str | None = None
    sources: dict[str, _Number] = {}
    bias: _Number | None = None


class Generated(_LessonTable, frozen=True):
    name: str
    rows: int | None = None
    noise: _Number = 0.0
    seed: int = 0
    options: dict[str, int] = {}
    encoder: bool = False


class DrawnLoop(_LessonTable, frozen=True, rename={"source": "from", "target": "to"}):
    source: str
    target: str
    weight: _Number = 1.0


class PlannedSweep(_LessonTable, frozen=True):
    """What the Experiment tab is filled in with. `vary` has each thing's values as they would be typed."""

    vary: dict[str, str] = {}
    seeds: int = 1
    folds: int = 0


class LessonRecipe(_LessonTable, frozen=True):
    """Changes to a project, made in the order of these fields. It serves as a set-up and as "Show me"."""

    like: str | None = None
    """One of the lesson's `setups`, which is applied first."""
    generate: Generated | None = None
    columns: dict[str, list[_Number]] = {}
    pixels: str | None = None
    training: Settings | None = None
    layers: list[int | str] | None = None
    seed: _Count = 0
    inputs: list[str] = []
    bias_nodes: list[str] = []
    hidden: dict[str, Neuron] = {}
    outputs: dict[str, Neuron] = {}
    remove: list[str] = []
    cut: list[tuple[str, str]] = []
    activation: str | None = None
    kernels: list[NumberRows] = []
    fold_biases: bool = False
    loop: DrawnLoop | None = None
    steps: int | None = None
    last_only: bool = False
    targets: list[_Number] | None = None
    sweep: PlannedSweep | None = None
    probe: list[_Number] | None = None
    strokes: list[list[tuple[_Number, _Number]]] | None = None
    answer: _Number | None = None
    press: Button | None = None
    times: Annotated[int, msgspec.Meta(ge=1, le=100)] = 1


class ExpectedOutput(_LessonTable, frozen=True):
    """What the first output gives for one input."""

    at: list[_Number]
    value: _Number
    within: _Number = 1e-9


class Goal(_LessonTable, frozen=True):
    """All that is given must hold."""

    activation: str | None = None
    bias: Literal["none", "node", "own"] | None = None
    parameters: Range | None = None
    steps: Range | None = None
    training: Settings | None = None
    hidden_computes: list[list[_Number]] = []
    kernel_signs: list[NumberRows] = []
    gives: list[ExpectedOutput] = []
    right: Range | None = None
    loss: Range | None = None
    error: Range | None = None
    test_error: Range | None = None
    at_probe: Range | None = None
    says: str | None = None
    answer: _Number | None = None
    proof: bool = False
    varies: list[str] = []


class LessonStep(_LessonTable, frozen=True):
    title: str
    text: str
    task: str
    hints: Annotated[list[str], msgspec.Meta(min_length=1)]
    after: str
    """What there is to notice, shown once the step is done."""
    goal: Goal
    show: LessonRecipe
    setup: LessonRecipe = LessonRecipe()
    carry: bool = False
    """Whether it goes on from where the step before ended, or from an empty project."""
    tabs: list[Tab] = []
    select: list[str] = []
    picture: Annotated[str, msgspec.Meta(pattern=r"^[\w -]+\.svg$")] | None = None
    picture_text: str = ""


class Lesson(_LessonTable, frozen=True):
    steps: Annotated[list[LessonStep], msgspec.Meta(min_length=1, max_length=50)]
    setups: dict[str, LessonRecipe] = {}
