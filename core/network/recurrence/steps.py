"""Finding the steps of an unrolled network. They are the uses t1, t2 … of one part, each feeding the next."""

from itertools import count, takewhile

import numpy as np

from ...arrays import Ints
from ...errors import BadInput
from ..members import UsePath
from ..model import Network
from ..node import Node
from ..parts.uses import member_of, use_at

MAX_STEPS = 100
StepRole = tuple[str, ...]
"""The same for the nodes that stand for one another in all steps."""


def check_steps(count: int) -> None:
    if not 2 <= count <= MAX_STEPS:
        raise BadInput(f"The number of steps must be from 2 to {MAX_STEPS}, not {count:,}.")


def step_path(number: int) -> UsePath:
    """Give the path of a step's use. Steps count from 1."""
    return (f"t{number}",)


def at_step(name: str, number: int) -> str:
    """Name an input, an output or a column at one step, such as `x(1)`."""
    return f"{name}({number})"


def numbered_uses(network: Network) -> list[Ints]:
    """List the nodes of t1, t2 and so on, for as long as these are uses of one part."""
    uses = network.structure.part_uses

    def belongs(path: UsePath) -> bool:
        return path in uses and use_at(network, path).part == use_at(network, step_path(1)).part

    return [uses[path] for path in takewhile(belongs, map(step_path, count(1)))]


def steps_of(network: Network) -> list[Ints]:
    """List the nodes of each step. A network that is not unrolled has none."""
    steps = numbered_uses(network) if network.structure.has_parts else []
    if len(steps) < 2 or not np.isin(network.sources[np.isin(network.targets, steps[1])], steps[0]).any():
        return []
    return steps


def role_of(node: Node) -> StepRole:
    member = member_of(node)
    return *member.path[1:], member.name


def by_role(network: Network, step: Ints) -> dict[StepRole, Node]:
    return {role_of(node): node for node in network.nodes_at(step)}


def inputs_of(network: Network, steps: list[Ints], number: int) -> Ints:
    """Find a step's own inputs: those that only it reads, and unused ones that are named after it."""
    into = np.isin(network.targets, steps[number - 1])
    own = np.setdiff1d(network.sources[into], network.sources[~into])
    unused = np.setdiff1d(network.inputs, network.sources)
    named = unused[[name.endswith(f"({number})") for name in network.names(unused)]]
    return np.intersect1d(network.inputs, np.append(own, named))


def state_nodes(network: Network, steps: list[Ints]) -> list[Ints]:
    """List for each step the nodes whose values the next step reads, or would read."""
    read = np.intersect1d(steps[0], network.sources[np.isin(network.targets, steps[1])])
    roles = set(map(role_of, network.nodes_at(read)))
    return [step[[role_of(node) in roles for node in network.nodes_at(step)]] for step in steps]


def is_last_only(network: Network) -> bool:
    """Tell whether an unrolled network gives its outputs at its last step alone."""
    return not np.isin(steps_of(network)[0], network.outputs).any()
