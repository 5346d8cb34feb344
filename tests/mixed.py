"""Small projects in which features meet, and the seeds of random tests."""

import os
import re
from dataclasses import replace
from functools import cache

import numpy as np
from adders import full_adder
from loops import parity_by_hand
from networks import SMOOTH, random_network, with_sharing

from neurodraft.core import Project, manual
from neurodraft.core.building import project_for_data
from neurodraft.core.data.dataset import Dataset
from neurodraft.core.data.generators import generate
from neurodraft.core.data.pixels.columns import pixel_columns
from neurodraft.core.data.roles import choose
from neurodraft.core.data.tables import read_text
from neurodraft.core.features import with_degree
from neurodraft.core.network import edits
from neurodraft.core.network.activation_edits import define_activation
from neurodraft.core.network.layer_specs import parse_layers
from neurodraft.core.network.layers import layered
from neurodraft.core.network.pictures import PictureShape
from neurodraft.core.network.ranges import with_ranges

ODD_NAMES = ["<b>x</b><img src=a>", "a & b", "=1+1", "שלום abc", "🙂", "w" * 500, "x₁ a_b%", "[*] {0} %1"]


def seeds(usual):
    """NEURODRAFT_SEED is the first, and NEURODRAFT_ROUNDS says how many."""
    first = int(os.environ.get("NEURODRAFT_SEED", "0"))
    return range(first, first + int(os.environ.get("NEURODRAFT_ROUNDS", usual)))


def table_text():
    """A table with gaps, dates, categories and odd names."""
    rows = [
        f"{n % 7 or 'NA'};{n * 0.3:.1f};{'abc'[n % 3]};2024-03-{n % 28 + 1:02};{ODD_NAMES[n // 2 % 3]}"
        for n in range(60)
    ]
    return "\n".join(["p;<i>q</i>;r & s;day;=class", *rows]).replace(".", ",")


def lesson_text():
    """The lesson that the manual shows to teachers."""
    (text,) = re.findall(r"```toml\n(.*?)```", manual.read_page("reference/lessons.md"), re.S)
    return text


def pictures():
    pixels = np.random.default_rng(0).integers(0, 256, (40, 25))
    classes = read_text("\n".join(["class", *(ODD_NAMES[n % 3] for n in range(40))]))
    columns = *pixel_columns(pixels, PictureShape(1, 5, 5)), replace(classes.columns[0], role="target")
    return Dataset(columns)


def _features():
    project = with_degree(project_for_data(generate("circle", 60), [3]), 2)
    network = define_activation(project.network, "Mish", "s * tanh(ln(1 + e^s))")
    network = edits.change_nodes(network, network.structure.hidden, activation="Mish")
    return project.with_network(network).with_settings(validation_share=0.2, patience=5)


_STARTS = {
    "parts": lambda: Project(full_adder()),
    "sharing": lambda: Project(with_sharing(random_network(3, hidden=5, activations=SMOOTH), 3)),
    "pictures": lambda: project_for_data(pictures(), [3]),
    "convolution": lambda: project_for_data(pictures(), parse_layers("conv:2:2,pool:2")),
    "signal": lambda: Project(with_ranges(layered([6, *parse_layers("conv:2:1x2,2"), 2]))),
    "loop": lambda: Project(parity_by_hand(3)),
    "sequences": lambda: project_for_data(generate("running-parity", 40, steps=3), [2], recurrent=True),
    "table": lambda: project_for_data(choose(read_text(table_text())), [3]),
    "features": _features,
}
STARTS = list(_STARTS)


@cache
def start(name):
    return _STARTS[name]()
