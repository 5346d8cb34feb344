"""What Solve minimises on the training rows, and how it counts the rows that are still wrong."""

from copy import copy
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...data.samples import Samples
from ...engine.parameters import parameters_of
from ...network import Network
from ..defaults import default_loss
from ..targets import scaled_targets

_SAMPLE = 256
_OUTPUT_EASE = 15.0
"""How much further than the others an output's weights may go in a step. The outputs are nearly linear in
them, so long steps there are safe, and they leave the hidden neurons unsaturated and free to move."""


class Objective:
    def __init__(self, network: Network, samples: Samples, judged_by: str) -> None:
        """Prepare the training rows. `judged_by` is the project's loss, which can move the thresholds."""
        train, structure = samples.training, network.structure
        self.network, self.rule = network, samples.reading(network, judged_by)
        self.classes = bool(self.rule.yes_or_no.all())
        self.counts_rows = self.classes
        """Whether fewer wrong rows matter more than a lower loss."""
        self.l2, self.precise = 0.0, False
        """The objective adds ½ × l2 × w² for each weight. A precise one is minimised to the last digits."""
        self.inputs, self._targets = samples.inputs[train], samples.targets[train]
        used = [each for each in structure.functions if each.name != "linear"]
        self.kinked = any(each.piecewise_linear and not each.jumps for each in used)
        self.on = self.rule.wanted(self._targets)
        self.given = samples.has_targets
        self.samples = replace(samples.only(np.flatnonzero(train)), inputs=self.inputs, targets=self._aims())
        self.aims = scaled_targets(network, self.samples)
        """Shape (rows, outputs), inside the network."""
        self.loss = default_loss(network, self.samples) if self.classes else "squared"
        self.sample = self.inputs[np.random.default_rng(0).permutation(len(self.inputs))[:_SAMPLE]]

        spreads = np.zeros(len(self.given))
        self.spreads = np.ones(structure.size)
        """Per node, about how much its value varies, or should: 1 unless the data is unscaled."""
        first, rows = structure.input_layer, structure.with_features(self.inputs)
        with np.errstate(all="ignore"):
            spreads[self.given] = self.aims[:, self.given].std(axis=0)
            self.variance = float(spreads @ spreads)
            self.spreads[network.outputs] = np.where(self.rule.yes_or_no, 1, spreads)
            self.spreads[first] = rows.std(axis=0) / structure.scales[first]
        # Rounding gives a constant column a tiny spread.
        self.spreads[first[np.ptp(rows, axis=0) == 0]] = 1
        self.spreads[~((self.spreads > 1e-100) & (self.spreads < 1e100))] = 1
        reach = np.ones(structure.size)
        reach[network.outputs] = self.spreads[network.outputs] * _OUTPUT_EASE
        per_edge = reach[network.targets] / self.spreads[network.sources]
        self.units = np.append(per_edge, reach)[parameters_of(network).entries]
        """Per parameter, the size of a step that counts as 1."""

    def least_loss(self, loss: str | None, l2: float) -> "Objective":
        """Return the objective of the least loss plus L2, however many rows that leaves wrong."""
        other, structure = copy(self), self.network.structure
        other.loss, other.l2, other.counts_rows = loss or default_loss(self.network, self.samples), l2, False
        other.precise = not len(structure.hidden)
        if l2:
            # With L2, no weight may be much freer than the others.
            other.units = np.minimum(self.units, 1)
        return other

    def _aims(self) -> Floats:
        """Return the targets, replacing class numbers that would not lead an output across its threshold."""
        rule, structure, outputs = self.rule, self.network.structure, self.network.outputs
        offsets, scales = structure.offsets[outputs], structure.scales[outputs]
        shares = structure.uses("sigmoid", "softmax")[outputs]
        astray = (rule.low >= rule.thresholds) | (rule.high <= rule.thresholds)
        astray |= shares & ((rule.low < offsets) | (rule.high > offsets + scales))
        off = np.where(shares | (rule.thresholds > offsets), 0.0, -1.0)
        ends = offsets + scales * np.where(self.on, 1.0, off)
        return np.where(astray & rule.yes_or_no, ends, self._targets)

    def count_wrong(self, values: Floats) -> int:
        """Count the wrong rows, from the outputs' values in the user's units."""
        right = self.rule.right(values, self._targets)
        return 0 if right is None else len(right) - int(right.sum())
