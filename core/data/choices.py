"""The choices about columns that the preview starts with, and how a tick changes them."""

from dataclasses import dataclass, replace
from typing import Literal

from ..network import Network
from ..network.pictures import PictureShape
from .binding import column_of_classes
from .column import ColumnTask, Role, key
from .dataset import Dataset
from .hints import is_empty
from .pixels.columns import with_pixels
from .roles import choose, for_encoder, is_for_encoder


@dataclass(frozen=True)
class ColumnChoices:
    """What `--target`, `--ignore`, `--use` and so on say on the command line. Columns go by name."""

    targets: frozenset[str] = frozenset()
    ignore: frozenset[str] = frozenset()
    use: frozenset[str] = frozenset()
    task: ColumnTask | None = None
    picture: PictureShape | Literal["as read"] | None = "as read"
    encoder: bool = False
    """Whether every input is a target too."""

    def with_role(self, name: str, role: Role) -> "ColumnChoices":
        def changed(names: frozenset[str], own: Role) -> frozenset[str]:
            return names | {name} if role == own or (role == "both" and own != "ignored") else names - {name}

        targets, ignore = changed(self.targets, "target"), changed(self.ignore, "ignored")
        return replace(self, targets=targets, ignore=ignore, use=changed(self.use, "input"))

    def with_only_target(self, name: str) -> "ColumnChoices":
        return ColumnChoices(frozenset([name]), self.ignore - {name}, self.use - {name})

    def apply(self, data: Dataset) -> Dataset:
        """Give the columns their roles. Without targets, the rows are new ones to predict for."""
        data = self._with_roles(data)
        return data if self.picture == "as read" else with_pixels(data, self.picture)

    def _with_roles(self, data: Dataset) -> Dataset:
        if self.encoder:
            return for_encoder(choose(data, (), self.ignore, None, False, self.use), self.use)
        # A task of None means "automatic" here, even for a target that had one.
        plain = [replace(column, role="input", task=None) for column in data.having("target")]
        return choose(
            data.with_columns(plain), self.targets, self.ignore, self.task, bool(self.targets), self.use
        )


def first_choices(data: Dataset, network: Network) -> ColumnChoices:
    """Offer the last column as the target, unless the data has targets or the network was built for it.

    A table with all of the network's inputs and none of its targets holds new rows to predict for.
    """
    if is_for_encoder(data):
        return ColumnChoices(encoder=True)
    if targets := data.having("target"):
        names = frozenset(column.name for column in targets)
        inputs = (column.name for column in data.having("input"))
        left_out = {column.name for column in choose(data, names).having("ignored")}
        return ColumnChoices(
            names, use=frozenset((left_out | names).intersection(inputs)), task=targets[0].task
        )
    inputs, outputs = (
        {network.nodes[i].column or "" for i in side.tolist()} for side in (network.inputs, network.outputs)
    )
    used = [column.name for column in data.having("input") if not is_empty(column) and not column.pixel]
    if data.named and inputs and outputs and inputs <= data.by_name.keys() and "" not in outputs:
        if outputs <= data.by_name.keys():
            if inputs == outputs:
                return ColumnChoices(encoder=True)
            return ColumnChoices(frozenset(outputs), use=frozenset(inputs))
        if outputs.isdisjoint(used) and inputs.issuperset(used[-1:]):
            return ColumnChoices()
    read = {key(node.column or node.name) for node in network.nodes_at(network.inputs)}
    unread = [name for name in used if key(name) not in read]
    if unread and read <= set(map(key, data.by_name)):
        used = unread
    known = column_of_classes(network, [data.by_name[name] for name in unread])
    return ColumnChoices(frozenset([known.name] if known else used[-1:]))
