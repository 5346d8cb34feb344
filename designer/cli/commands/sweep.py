"""Train every combination of some settings from fresh weights, and print a CSV row for each run."""

import sys
from argparse import ArgumentParser, Namespace

from ....core.experiment import SEEDS, Sweep, SweepRun
from ....core.experiments.results import best_text, runs_csv
from ....core.experiments.running import SweepRunner, with_runs
from ....core.experiments.variables import NAMES, check_sweep, vary
from ..data_options import add_data_options
from ..options import add_network, read_network
from ..progress import print_notes, progress_bar
from ..project_data import note_gaps, with_data
from ..training_options import add_training_options, with_training_options


def configure(parser: ArgumentParser) -> None:
    add, names = parser.add_argument, ", ".join(NAMES).replace("_", "-")
    add_network(parser)
    add("data", metavar="DATA", help="a data file")
    text = f"the values to try, or a range such as 1..8; may repeat. NAME is one of {names}"
    add("--vary", nargs="+", action="append", default=[], metavar=("NAME", "VALUE"), help=text)
    text = f"how many seeds to try, counting up from --seed (default: {SEEDS}, or 1 with --folds)"
    add("--seeds", type=int, metavar="N", help=text)
    add("--folds", type=int, default=0, metavar="K", help="cross-validate on K parts of the training rows")
    add_training_options(parser)
    add_data_options(parser)


def run(args: Namespace) -> None:
    sweep = Sweep.of(tuple(vary(*words) for words in args.vary), args.seeds, args.folds, args.start)
    check_sweep(sweep)
    project = with_data(with_training_options(read_network(args), args), args)
    runner = SweepRunner(project, sweep)
    note_gaps(project, runner.samples, split=False)
    print_notes(*runner.experiment.notes)
    runs: list[SweepRun] = []
    try:
        with progress_bar("Training") as progress:
            for finished in runner.runs(progress):
                runs.append(finished)
    finally:  # after Ctrl+C too
        experiment = with_runs(runner.experiment, runs)
        sys.stdout.write(runs_csv(experiment))
    print_notes(best_text(experiment))
