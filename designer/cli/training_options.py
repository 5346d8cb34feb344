"""The options of `train` and `explain`, and the report that `train` and `solve` print."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace, _ActionsContainer
from typing import Any

from ...core.formulas.losses import LOSSES
from ...core.formulas.optimizers import OPTIMIZERS
from ...core.network.starts import STARTS
from ...core.project import Project
from ...core.settings import ResolvedSettings, Settings
from ...core.training.measures import as_table, finite_or_none, measure_split
from ...core.training.scores import Score
from .options import number


def _batch(text: str) -> int | str:
    try:
        return "all" if text.lower() == "all" else int(text)
    except ValueError:
        raise ArgumentTypeError("give a number of rows, or all") from None


def _l2(text: str) -> float | str:
    return "auto" if text.lower() == "auto" else number(text)


def add_l2_option(parser: _ActionsContainer) -> None:
    text = "add λ × w to each weight's gradient; auto chooses λ, as is the default with test rows"
    parser.add_argument("--l2", type=_l2, metavar="λ|auto", help=text)


def add_training_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "training", "What is not given comes from the project, then the defaults."
    )
    add = group.add_argument
    add("--optimizer", metavar="O", help=", ".join(OPTIMIZERS))
    add("--loss", metavar="L", help=", ".join(LOSSES))
    add("--rate", type=number, metavar="R", help="the learning rate")
    text = "for an optimizer that has it, such as sgd; at least 0 and below 1"
    add("--momentum", type=number, metavar="M", help=text)
    add("--l1", type=number, metavar="λ", help="add λ × sign(w) to each weight's gradient")
    add_l2_option(group)
    add("--dropout", type=number, metavar="P", help="the chance that a hidden neuron is dropped for a row")
    add("--epochs", type=int, metavar="N", help="how many passes to make over the training rows")
    add("--batch", type=_batch, metavar="N|all", help="rows to an update")
    for on, off, name, on_text, off_text in (
        ("--sum", "--mean", "sum", "sum the loss over a batch", "average the loss over a batch"),
        ("--in-order", "--shuffle", "in_order", "keep the rows in order", "shuffle the rows in each epoch"),
    ):
        add(on, dest=name, action="store_const", const=True, help=on_text)
        add(off, dest=name, action="store_const", const=False, help=f"{off_text} (the default)")
    add("--test-share", type=number, metavar="F", help="the share of rows to hold out, such as 0.2")
    text = "the share of the training rows to set aside for validation"
    add("--validation-share", type=number, metavar="F", help=text)
    text = "end after N epochs without a lower validation loss, and keep the best epoch"
    add("--patience", type=int, metavar="N", help=text)
    text = "keep the epoch with the least validation loss, even without a patience"
    add("--keep-best", action=BooleanOptionalAction, help=text)
    text = "lower the rate to 0 over the run, along a cosine"
    add("--falling-rate", action=BooleanOptionalAction, help=text)
    add("--seed", type=int, metavar="N", help="for shuffling and --start")
    add("--start", choices=list(STARTS), help="draw the unlocked weights afresh before training")


def with_training_options(project: Project, args: Namespace) -> Project:
    """Put the options that were given in place of the saved settings, and make any fresh start."""
    options = {name: getattr(args, name, None) for name in Settings.__struct_fields__}
    settings = project.training.but(**{name: value for name, value in options.items() if value is not None})
    settings.check()
    project = project.but(training=settings)
    if getattr(args, "start", None):
        return project.with_fresh_weights(start=args.start)
    return project


def report(score: Score, epochs: int, settings: ResolvedSettings) -> dict[str, Any]:
    """Collect the figures for JSON. A part's figures appear only if it has rows, and L2 if chosen."""
    parts = [part for part in ("", "test_", "validation_") if getattr(score, f"{part}loss") is not None]
    names = [part + measure for part in parts for measure in ("loss", "accuracy")]
    found = {"epochs": epochs} | {name: finite_or_none(getattr(score, name)) for name in names}
    return found | {"l2": settings.l2} if settings.l2_source == "chosen" else found


def summary(project: Project, loss: str) -> str:
    """Write the table of every measure, for the training, validation and test rows."""
    return as_table(measure_split(project.network, project.samples(), loss))
