"""Find a network's weights for a data file, with no settings to choose. The best ones are always saved."""

import json
from argparse import ArgumentParser, Namespace

from ....core import Unsuccessful, save
from ....core.training.solving import Solution, solve
from ..data_options import add_data_options
from ..options import add_network, add_output, check_output, read_network
from ..progress import print_notes, progress_bar
from ..project_data import note_gaps, with_data
from ..training_options import add_l2_option, report, summary, with_training_options


def configure(parser: ArgumentParser) -> None:
    add_network(parser)
    parser.add_argument("data", metavar="DATA", help="a data file")
    add_output(parser, "OUT", "where to save; may be NET")
    parser.add_argument("--seed", type=int, metavar="N", help="for the restarts")
    add_l2_option(parser)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_data_options(parser)


def run(args: Namespace) -> None:
    check_output(args)
    project = with_data(with_training_options(read_network(args), args), args)
    note_gaps(project, project.samples())

    best: dict[str, Solution] = {}
    try:
        with progress_bar("Solving") as progress:
            solution = solve(project, None, progress, lambda better: best.update(latest=better))
    except KeyboardInterrupt:
        if best:
            save(best["latest"].project, args.output)
            print_notes(f"The best weights so far are in “{args.output}”.")
        raise
    save(solution.project, args.output)
    if args.json:
        print(json.dumps(report(solution.score, solution.steps, solution.settings)))
    else:
        print(f"{solution.message}\n" * solution.solved + summary(solution.project, solution.settings.loss))
    if not solution.solved:
        raise Unsuccessful(f"{solution.message} The best weights are in “{args.output}”.")
