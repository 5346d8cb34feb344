"""The probe and the plot's axes, and the values that several views show, each worked out once."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from ...core.analysis.inputs.axes import best_axes, best_probe
from ...core.analysis.pictures.reader import PictureReader
from ...core.answers import AnswerRule, reading
from ...core.arrays import Floats, Ints, indices
from ...core.data.samples import Samples
from ...core.engine.evaluation import Trace, trace
from ...core.errors import BadInput, no_progress
from ...core.geometry.plane import Box, Plane, span
from ...core.geometry.shading import Shading, shading
from ...core.network.input_columns import InputColumn, input_columns
from ...core.network.ranges import has_ranges, input_ranges, usual_inputs
from ...core.project import Project
from ..tasks.background import Background
from ..tasks.jobs import Jobs, Work
from .changes import Change
from .document import Document

_T = TypeVar("_T")


class Memo:
    """Keeps a result for as long as the very same objects went into it."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[tuple[object, ...], Any]] = {}

    def __call__(self, name: str, inputs: tuple[object, ...], compute: Callable[[], _T]) -> _T:
        kept = self._kept.get(name)
        if kept is None or any(old is not new for old, new in zip(kept[0], inputs, strict=True)):
            kept = self._kept[name] = inputs, compute()
        return kept[1]


def _kept_with_wiring(compute: Callable[["Live"], _T]) -> _T:
    """Make a property of `Live` that is computed again only when more than the weights has changed."""
    return cast(
        _T, property(lambda live: live._memo(compute.__name__, live._wiring(), partial(compute, live)))
    )


class _Offer(NamedTuple):
    """The plot that was chosen for the user, by the ids of inputs."""

    task: object
    axes: tuple[int, ...]
    probe: dict[int, float]


class Live:
    """View state: changing it is no undo step, and leaves the file clean."""

    def __init__(self, document: Document, jobs: Jobs) -> None:
        self._document = document
        self._memo = Memo()
        self._read: list[tuple[object, Samples]] = []
        self._probe: dict[int, float] = {}
        self._chosen: tuple[int, ...] = ()
        """The ids of the axes that the user chose."""
        self._offered = _Offer(None, (), {})
        self._next_offer = Background(jobs, self._take_offer)

    def _wiring(self) -> tuple[object, ...]:
        project = self._document.project
        return project.network.structure, project.data, project.training, project.signed, project.learnt

    @property
    def has_data_set(self) -> bool:
        data = self._document.project.data
        return data is not None and not data.truth_table

    @property
    def data_samples(self) -> Samples | None:
        """The samples, unless they are those of a truth table."""
        return self.samples if self.has_data_set else None

    @_kept_with_wiring
    def uses_ranges(self) -> bool:
        """Whether there is no data, and the inputs run over ranges as an imported model's do."""
        return self._document.project.data is None and has_ranges(self._document.network)

    @property
    def uses_truth_table(self) -> bool:
        return not (self.has_data_set or self.uses_ranges)

    @property
    def off(self) -> float:
        """What off is in the truth table."""
        return -1.0 if self._document.project.signed else 0.0

    def read(self, project: Project) -> Samples | str:
        """Return the project's samples, or the reason why it has none. Any thread may ask.

        The last two are kept, since most edits leave them alone and an undo wants the ones before.
        """
        key = project.samples_key
        found = next((samples for known, samples in self._read if known == key), None)
        try:
            found = project.samples() if found is None else found
        except BadInput as error:
            return str(error)
        self._read = [*(entry for entry in self._read if entry[1] is not found), (key, found)][-2:]
        return found

    def look_ahead(self, project: Project) -> None:
        """Work out, in any thread, what is kept of `project` once the views have asked for it."""
        network = project.network
        trace(network, np.zeros(len(network.inputs)))
        if isinstance(samples := self.read(project), Samples) and len(samples):
            _ = samples.spans, samples.typical, samples.reading(network)

    @_kept_with_wiring
    def _found(self) -> Samples | str:
        return self.read(self._document.project)

    @property
    def samples(self) -> Samples | None:
        return found if isinstance(found := self._found, Samples) else None

    @property
    def data_problem(self) -> str | None:
        """Why there are no `samples`."""
        return found if isinstance(found := self._found, str) else None

    def some(self, samples: Samples, most: int) -> Samples:
        """Pick at most `most` random rows, the same ones each time, in order."""

        def compute() -> Samples:
            return samples.only(np.sort(np.random.default_rng(0).choice(len(samples), most, False)))

        return samples if len(samples) <= most else self._memo(f"some {most}", (samples,), compute)

    @_kept_with_wiring
    def reading(self) -> AnswerRule:
        network, loss, samples = self._document.network, self._document.project.training.loss, self.samples
        return samples.reading(network, loss) if samples else reading(network, None, loss)

    @_kept_with_wiring
    def ranges(self) -> Floats:
        """Shape (inputs, 2): what a plot shows of each input at first."""

        network, samples = self._document.network, self.data_samples
        if samples:
            return samples.spans
        if self.uses_ranges:
            return input_ranges(network)
        usual = span(np.array([self.off, 1.0]))
        scalings = [network.nodes[index].scaling for index in network.inputs]
        ranges = [(s.offset - 3 * s.scale, s.offset + 3 * s.scale) if s else usual for s in scalings]
        return np.array([r if 0 < r[1] - r[0] < 1e300 else usual for r in ranges]).reshape(-1, 2)

    @_kept_with_wiring
    def picture_reader(self) -> PictureReader | None:
        """None unless the network reads a picture."""
        network = self._document.network
        if network.structure.input_picture is None:
            return None
        return PictureReader(network, self.data_samples, self.reading)

    @_kept_with_wiring
    def shading(self) -> Shading:
        targets = self.samples.targets if self.samples else None
        return shading(self._document.network, self.reading, self.ranges, targets)

    @property
    def probe(self) -> Floats:
        """The input being shown, in the user's units. An input not yet set is off, or typical of the data."""

        def compute() -> Floats:
            network, samples = self._document.network, self.data_samples
            if samples:
                usual = samples.typical
            elif self.uses_ranges:
                usual = usual_inputs(network)
            else:
                usual = [s.offset if (s := network.nodes[i].scaling) else self.off for i in network.inputs]
            known = self._offer.probe | self._probe
            return np.array(
                [known.get(node, value) for node, value in zip(self._input_ids, usual, strict=True)], float
            )

        return self._memo("probe", (*self._wiring(), self._probe, self._offer), compute)

    @property
    def probe_is_chosen(self) -> bool:
        """Whether any input of the probe has been set."""
        network = self._document.network
        return not self._probe.keys().isdisjoint(network.structure.ids[network.inputs].tolist())

    def set_probe(self, values: ArrayLike, nodes: ArrayLike | None = None) -> None:
        """Set every input, or those among the network's `nodes`."""
        network = self._document.network
        ids = network.structure.ids[network.inputs if nodes is None else indices(nodes)]
        values = np.broadcast_to(np.asarray(values, float), ids.shape)
        self._probe = self._probe | dict(zip(ids.tolist(), values.tolist(), strict=True))
        self._document.announce(Change.PROBE)

    @property
    def trace(self) -> Trace:
        """Every node's sum and value at the probe, each of shape (nodes,), as the network holds them."""
        network, probe = self._document.network, self.probe
        inputs = network.weights, network.biases, probe
        return self._memo("trace", inputs, lambda: Trace(*(part[0] for part in trace(network, probe[None]))))

    @property
    def values(self) -> Floats:
        """Every node's value at the probe, in the user's units."""
        network = self._document.network
        with np.errstate(all="ignore"):
            values = self.trace.values * network.structure.scales + network.structure.offsets
        # Scaling there and back would round these.
        values[network.structure.input_layer] = network.structure.with_features(self.probe[None])[0]
        if np.isnan(values[network.structure.features]).any():
            values[network.structure.is_neuron] = np.nan  # as in the table, this row has no answer
        return values

    @_kept_with_wiring
    def columns(self) -> list[InputColumn]:
        return input_columns(self._document.network)

    @_kept_with_wiring
    def _categories(self) -> list[Ints]:
        """The places of the inputs of each category column that has several."""
        return [column.places for column in self.columns if len(column.places) > 1]

    @property
    def plane(self) -> Plane | None:
        """The plot's axes over their whole ranges, or None without inputs."""
        if not (axes := self._axes):
            return None
        box = Box(*self.ranges[axes[0]].tolist(), *self.ranges[axes[-1]].tolist())
        tied = tuple(places for places in self._categories if any(axis in places for axis in axes))
        return Plane(axes[0], axes[1] if len(axes) > 1 else None, box, self.probe, tied)

    @property
    def _axes(self) -> list[int]:
        def find() -> list[int]:
            ids = self._input_ids
            return list(dict.fromkeys(ids.index(node) for node in (*self._chosen, *offered) if node in ids))[
                :2
            ]

        offered = self._offer.axes
        return self._memo("axes", (self._input_ids, self._chosen, offered), find)

    @_kept_with_wiring
    def _input_ids(self) -> list[int]:
        network = self._document.network
        return network.structure.ids[network.inputs].tolist()

    @_kept_with_wiring
    def _task(self) -> object:
        """A value that stays equal while rows are edited, and changes with another data set."""
        data = self._document.project.data
        return (
            (data.source, *data.by_name) if data is not None and self.has_data_set and self.samples else None
        )

    @property
    def _offer(self) -> _Offer:
        """The last offer, which stays until other inputs or other data come."""
        ids, offer = self._input_ids, self._offered
        if offer.task != self._task or sum(node in ids for node in offer.axes) < min(len(ids), 2):
            self._next_offer.cancel()
            self._offered = self._search()(no_progress)
        return self._offered

    def _search(self, shown: Plane | None = None) -> Work[_Offer]:
        """Prepare the search for the best plot, which any thread may then run."""
        project, task, ids = self._document.project, self._task, self._input_ids
        samples = self.samples if task else None

        def search(_progress: object) -> _Offer:
            axes, probe = best_axes(project, samples, shown.axes if shown else None), {}
            if samples:
                row = best_probe(project, samples, axes, shown.probe if shown else samples.typical)
                probe = {} if row is samples.typical else dict(zip(ids, row.tolist(), strict=True))
            return _Offer(task, tuple(ids[place] for place in axes), probe)

        return search

    def _take_offer(self, offer: _Offer) -> None:
        before, self._offered, self._chosen = self._axes, offer, ()
        self._document.announce(Change.PROBE if self._axes == before else Change.PROBE | Change.PLANE)

    def set_axes(self, x: int, y: int) -> None:
        """Choose the plot's axes, by their places among the inputs."""
        self._next_offer.cancel()
        self._chosen = self._input_ids[x], self._input_ids[y]
        self._document.announce(Change.PLANE)

    def forget_axes(self) -> None:
        """Go back to the two inputs that matter most now, once they are found."""
        self._next_offer.request(self._search())

    def review_axes(self) -> None:
        """Change a plot that the user did not choose, if a run has found one that tells far more."""
        if len(self._input_ids) > 2 and self._task and set(self._chosen).isdisjoint(self._input_ids):
            self._next_offer.request(self._search(self.plane))
