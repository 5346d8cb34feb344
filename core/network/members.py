"""A node's place in a part: the uses that hold it, its name there, and whether it is a port."""

from typing import Literal

import msgspec

UsePath = tuple[str, ...]
"""The names of the uses that lead to one use, from the outside in. The network itself is `()`."""
Side = Literal["in", "out"]
MAX_NESTING = 6
"""Each closed use shrinks the positions inside it, and they have only 16 digits."""


class Use(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One placing of a part. Uses of the same `part` are linked."""

    name: str
    """No other use directly beside it has this name."""
    part: str
    open: bool = False

    def but(self, **fields: object) -> "Use":
        return msgspec.structs.replace(self, **fields)


def path_through(uses: tuple[Use, ...]) -> UsePath:
    return tuple(use.name for use in uses)


class Member(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    uses: tuple[Use, ...]
    """From the outside in."""
    name: str
    """The node's name inside its part, which is the same in every use."""
    port: Side | None = None
    """Edges enter a part only at its in ports, which pass their sum on, and leave only from its out ports."""

    @property
    def path(self) -> UsePath:
        return path_through(self.uses)

    @property
    def full_name(self) -> str:
        return ".".join([*self.path, self.name])

    def but(self, **fields: object) -> "Member":
        return msgspec.structs.replace(self, **fields)

    def with_use(self, depth: int, **fields: object) -> "Member":
        """Change the use at `depth`, where the outermost is at 1."""
        return self.but(
            uses=(*self.uses[: depth - 1], self.uses[depth - 1].but(**fields), *self.uses[depth:])
        )
