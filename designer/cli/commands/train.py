"""Train a network on a data file, and save it with that data."""

import json
from argparse import ArgumentParser, Namespace

from ....core import save
from ....core.text import counted, exact
from ....core.training.defaults import l2_text, resolve
from ....core.training.obstacles import refuse_blocked
from ....core.training.run import train
from ....core.training.stalls import stall_notes
from ..data_options import add_data_options
from ..options import add_network, add_output, check_output, read_network
from ..progress import print_notes, progress_bar
from ..project_data import note_gaps, with_data
from ..training_options import add_training_options, report, summary, with_training_options


def configure(parser: ArgumentParser) -> None:
    add_network(parser)
    parser.add_argument("data", metavar="DATA", help="a data file")
    add_output(parser, "OUT", "where to save; may be NET")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_training_options(parser)
    add_data_options(parser)


def run(args: Namespace) -> None:
    check_output(args)
    project = with_data(with_training_options(read_network(args), args), args)
    samples = project.samples()
    settings = resolve(project, samples)
    print_notes(*(obstacle.message for obstacle in refuse_blocked(project, samples)))
    if args.momentum and not settings.momentum:
        print_notes(f"--momentum has no effect on {settings.optimizer}. Try --optimizer sgd.")
    note_gaps(project, samples)

    with progress_bar("Training") as progress:
        trained = train(project, progress)
    save(trained.project, args.output)
    settings = trained.settings
    print_notes(*stall_notes(trained.project, samples, settings))
    if args.json:
        best = {"best_epoch": trained.best_epoch} if settings.keep_best else {}
        print(json.dumps(report(trained.score, trained.epochs, settings) | best))
    else:
        rate = exact(settings.rate) + " falling to 0" * bool(settings.decay_updates)
        method = f"{counted(trained.epochs, 'epoch')} of {settings.optimizer} on {settings.loss}"
        guards = l2_text(settings), f"dropout {exact(settings.dropout)}" * bool(settings.dropout)
        print(", ".join(filter(None, (method, f"rate {rate}", f"batch {settings.batch:,}", *guards))))
        if trained.best_epoch is not None:
            print(
                f"The weights are those of epoch {trained.best_epoch:,}, which had the least validation loss."
            )
        print(summary(trained.project, settings.loss))
