"""The choices about columns that the preview starts with, and how a tick changes them."""

from dataclasses import dataclass, replace

from ..network import Network
from .column import Role, Task
from .dataset import Dataset
from .hints import is_empty
from .roles import choose


@dataclass(frozen=True)
class ColumnChoices:
    """What `--target`, `--ignore`, `--use` and `--task` say on the command line. Columns go by name."""

    targets: frozenset[str] = frozenset()
    ignore: frozenset[str] = frozenset()
    use: frozenset[str] = frozenset()
    task: Task | None = None

    def with_role(self, name: str, role: Role) -> "ColumnChoices":
        def changed(names: frozenset[str], own: Role) -> frozenset[str]:
            return names | {name} if role == own else names - {name}

        targets, ignore = changed(self.targets, "target"), changed(self.ignore, "ignored")
        return ColumnChoices(targets, ignore, changed(self.use, "input"), self.task)

    def with_only_target(self, name: str) -> "ColumnChoices":
        return ColumnChoices(frozenset([name]), self.ignore - {name}, self.use - {name})

    def apply(self, data: Dataset) -> Dataset:
        """Give the columns their roles. Without targets, the rows are new ones to predict for."""
        # A task of None means "automatic" here, even for a target that had one.
        plain = [replace(column, task=None) for column in data.having("target")]
        if not self.targets:
            plain = [replace(column, role="input") for column in plain]
        return choose(
            data.with_columns(plain), self.targets, self.ignore, self.task, bool(self.targets), self.use
        )


def first_choices(data: Dataset, network: Network) -> ColumnChoices:
    """Offer the last column as the target, unless the data has targets or the network was built for it.

    A table with all of the network's inputs and none of its targets holds new rows to predict for.
    """
    if targets := data.having("target"):
        names = frozenset(column.name for column in targets)
        inputs = (column.name for column in data.having("input"))
        left_out = {column.name for column in choose(data, names).having("ignored")}
        return ColumnChoices(names, use=frozenset(left_out.intersection(inputs)), task=targets[0].task)
    inputs, outputs = (
        {network.nodes[i].column or "" for i in side.tolist()} for side in (network.inputs, network.outputs)
    )
    used = [column.name for column in data.having("input") if not is_empty(column)]
    if data.named and inputs and outputs and inputs <= data.by_name.keys() and "" not in outputs:
        if outputs <= data.by_name.keys():
            return ColumnChoices(frozenset(outputs), use=frozenset(inputs))
        if outputs.isdisjoint(used) and inputs.issuperset(used[-1:]):
            return ColumnChoices()
    return ColumnChoices(frozenset(used[-1:]))
