"""The roles that a table's columns are first offered in, given the network that is open."""

from ..network import Network
from .column import Role
from .dataset import Dataset
from .hints import names_rows


def first_roles(data: Dataset, network: Network) -> list[Role]:
    """The last column is the target, unless the network was built for these columns.

    A table with all of the network's inputs and none of its targets holds new rows to predict for.
    """
    roles: list[Role] = [column.role for column in data.columns]
    if "target" in roles:
        return roles
    read = [{network.nodes[i].column for i in side.tolist()} for side in (network.inputs, network.outputs)]
    known = data.named and all(read) and read[0] | read[1] <= data.by_name.keys()
    used = [column.name for column in data.columns if column.role != "ignored"]
    unanswered = data.named and all(read) and read[0] <= data.by_name.keys() and read[1].isdisjoint(used)
    unanswered = unanswered and None not in read[1] and used[-1:] != [] and used[-1] in read[0]
    targets = read[1] if known or unanswered else used[-1:]
    for place, each in enumerate(data.columns):
        if each.name in targets:
            roles[place] = "target"
        elif each.name not in read[0] and names_rows(each):
            roles[place] = "ignored"
    return roles
