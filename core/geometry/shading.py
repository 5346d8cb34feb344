"""How strongly a value is shown as on or off, from −1 to 1, in plots and in the maps on nodes."""

from dataclasses import dataclass

import numpy as np

from ..answers import AnswerRule
from ..arrays import Floats, Ints
from ..network import Network


@dataclass(frozen=True)
class Shading:
    """Per node, in the user's units."""

    thresholds: Floats
    """Where a node turns from off to on."""
    centres: Floats
    """Where its shade is white."""
    spans: Floats
    """The distance from the centre at which the colour is full, or NaN to fit the values on show."""

    def fitted(self, nodes: Ints, values: Floats) -> Floats:
        """Give the spans of `nodes`, for values of shape (nodes, ...)."""
        spans = self.spans[nodes]
        free = np.flatnonzero(np.isnan(spans))
        if len(free):
            gaps = abs(values[free].reshape(len(free), -1) - self.centres[nodes[free], None])
            spans[free] = gaps.max(axis=1, where=np.isfinite(gaps), initial=1e-300)
        return spans

    def levels(self, nodes: Ints, values: Floats) -> Floats:
        shape = (-1,) + (1,) * (values.ndim - 1)
        with np.errstate(all="ignore"):
            levels = values - self.centres[nodes].reshape(shape)
            levels /= self.fitted(nodes, values).reshape(shape)
        levels[np.isnan(levels)] = 0
        return np.clip(levels, -1, 1, out=levels)


def shading(network: Network, rule: AnswerRule, ranges: Floats, targets: Floats | None) -> Shading:
    """Choose the shading. `ranges` has each input's lowest and highest, and `targets` is (rows, outputs)."""
    structure = network.structure
    low = np.array([each.low for each in structure.functions])
    high = np.array([each.high for each in structure.functions])
    bounded = np.isfinite(low) & np.isfinite(high)
    centres = np.where(bounded, low, 0.0) / 2 + np.where(bounded, high, 0.0) / 2
    spans = np.where(bounded, high - centres, np.nan) * structure.scales
    centres[network.inputs] = ranges.mean(axis=1)
    spans[network.inputs] = np.ptp(ranges, axis=1) / 2
    centres[structure.features] = structure.offsets[structure.features]
    centres[network.outputs] = rule.thresholds
    for place, index in enumerate(network.outputs.tolist()):
        if targets is not None and len(targets) and not rule.yes_or_no[place]:
            least, most = targets[:, place].min(), targets[:, place].max()
            centres[index] = 0 if least < 0 < most else least / 2 + most / 2
            spans[index] = max(most - centres[index], centres[index] - least) or np.nan
        elif not bounded[index] and rule.high[place] > centres[index]:
            spans[index] = rule.high[place] - centres[index]
    thresholds = centres.copy()
    # Nothing says that these outputs mean yes or no, so their colours show their signs.
    free = network.outputs[
        ~bounded[network.outputs] & np.isnan(rule.low) & np.isnan(rule.high) & rule.yes_or_no
    ]
    centres[free] = structure.offsets[free]
    return Shading(thresholds, centres, spans)
