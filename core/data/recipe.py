"""How a generated data set was made, so that it can be made again with one setting changed."""

import msgspec


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    name: str = ""
    """A generator's name. It is empty when the rows come from `formula`."""
    formula: str = ""
    rows: int | None = None
    """None is the generator's usual count."""
    noise: float = 0.0
    seed: int = 0
    setting: int | None = None
    """The generator's own setting, such as its number of classes. None is the usual one."""
    steps: int | None = None
    """The length of a sequence. None is the usual one."""
    span: tuple[float, float] = (-1.0, 1.0)
    """The lowest and the highest value of a formula's inputs."""

    def but(self, **fields: object) -> "Recipe":
        return msgspec.structs.replace(self, **fields)
