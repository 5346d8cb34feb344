"""An exercise: a task, and the rules that an answer must keep."""

import msgspec


class Exercise(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    title: str = ""
    task: str = ""
    """Markdown."""
    training: bool = True
    """Whether Train and Solve are offered."""

    def check(self) -> None:
        """Raise `BadInput` for a rule that is unknown or out of range."""
