"""Turning a TensorFlow Playground link into a project. Nothing is fetched: the link holds it all."""

import math
import re
import zlib
from collections.abc import Collection
from urllib.parse import parse_qsl

import numpy as np

from ..data.generators import generate
from ..errors import BadInput, quoted, unknown
from ..features import usual_feature
from ..network import Network, Node
from ..network.layers import layered, parse_sizes
from ..network.layout import tidy
from ..project import Project
from ..settings import Settings
from ..text import exact, parse_number

_FEATURES = {
    "xSquared": "square_x",
    "ySquared": "square_y",
    "xTimesY": "product",
    "sinX": "sine_x",
    "sinY": "sine_y",
}
"""A link's switch → its key in `USUAL_FEATURES`."""
_INPUTS = "x1", "x2"


def is_link(text: str) -> bool:
    return bool(re.match(r"\s*(https?://|playground\.tensorflow\.org([/#?]|\s*$)|#\w+=)", text, re.I))


class _LinkSettings:
    def __init__(self, text: str) -> None:
        address, _, fragment = text.strip().partition("#")
        if address and "playground" not in address.lower() and "networkShape=" not in fragment:
            raise BadInput(
                f"{quoted(address)} is not a TensorFlow Playground link. To open a model from the web, "
                "download it first."
            )
        # Links copied from a page's source or a mail keep their escapes and line breaks.
        fragment = "".join(fragment.replace("&amp;", "&").split())
        self.values = dict(parse_qsl(fragment, keep_blank_values=True))

    def switch(self, key: str, default: bool = False) -> bool:
        return self.values[key] != "false" if key in self.values else default

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.values.get(key) or default
        if value not in choices:
            raise BadInput(unknown(f"Playground {key}", value, choices))
        return value

    def number(self, key: str, default: float, least: float, most: float) -> float:
        try:
            value = parse_number(self.values[key]) if self.values.get(key) else default
        except BadInput as error:
            raise BadInput(f"The link's {key}: {error}") from None
        if not least <= value <= most:
            span = f"{exact(least)} to {exact(most)}"
            raise BadInput(f"The link's {key} is {exact(value)}, and must be from {span}.")
        return value


def from_link(text: str) -> Project:
    """Build the link's network, features, data and settings. One link always gives one project."""
    link = _LinkSettings(text)
    seed = zlib.crc32(link.values.get("seed", "").encode(errors="replace")) >> 1
    classes = link.choice("problem", ("classification", "regression"), "classification") == "classification"
    if classes:
        name = link.choice("dataset", ("circle", "xor", "gauss", "spiral"), "circle")
    else:
        name = link.choice("regDataset", ("reg-plane", "reg-gauss"), "reg-plane")
    network = _network(link, "tanh" if classes else "linear", seed)
    data = generate(f"playground-{name}", noise=link.number("noise", 0, 0, 100) / 100, seed=seed)
    penalty = link.choice("regularization", ("L1", "L2", "none", "null", "undefined"), "none")
    strength = link.number("regularizationRate", 0, 0, 1e6) or None
    training = Settings(
        optimizer="sgd_pruning" if penalty == "L1" and strength else "sgd",
        loss="half_squared",
        rate=link.number("learningRate", 0.03, 1e-12, 1e6),
        l1=strength if penalty == "L1" else None,
        l2=strength if penalty == "L2" else None,
        batch=math.ceil(link.number("batchSize", 10, 1, 1e6)),
        seed=seed,
        test_share=(100 - link.number("percTrainData", 50, 1, 100)) / 100,
        split_seed=seed,
    )
    training.check()
    return Project(network, data, training)


def _network(link: _LinkSettings, output: str, seed: int) -> Network:
    plain = [place for place, key in enumerate("xy") if link.switch(key, True)]
    derived = [usual_feature(key, _INPUTS) for switch, key in _FEATURES.items() if link.switch(switch)]
    if not plain and not derived:
        raise BadInput("The link switches every feature off. Switch one on, such as x=true.")
    try:
        sizes = [len(plain) + len(derived), *parse_sizes(link.values.get("networkShape", "4,2")), 1]
        core = layered(sizes, "linear", output)
    except BadInput as error:
        raise BadInput(f"The link's networkShape: {error}") from None
    activation = link.choice("activation", ("relu", "tanh", "sigmoid", "linear"), "tanh")
    zero = link.switch("initZero")
    bias = 0.0 if zero else 0.1

    nodes = [Node(name, "input", column=name) for name in _INPUTS]
    nodes += [Node(name, "feature", formula=formula.text) for name, formula in filter(None, derived)]
    places = np.array([*plain, *range(2, len(nodes) + sum(sizes[1:]))])
    nodes += [node.but(activation=activation, bias=bias) for node in core.nodes[sizes[0] : -1]]
    nodes.append(core.nodes[-1].but(bias=bias, column="y"))
    weights = 0.0 if zero else np.random.default_rng(seed + 1).uniform(-0.5, 0.5, len(core.weights))
    return tidy(Network.of(nodes, places[core.sources], places[core.targets], weights))
