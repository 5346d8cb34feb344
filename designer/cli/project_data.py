"""Giving a project the data file that a command names, and telling the user how the two fit."""

from argparse import Namespace

from ...core.building import with_other_data
from ...core.data.binding import describe_pairing
from ...core.data.gaps import describe_gaps
from ...core.data.samples import Samples
from ...core.project import Project
from .data_options import read_data
from .progress import print_notes


def with_data(project: Project, args: Namespace) -> Project:
    """Read the file `args.data`, and bind it to the project's inputs and outputs."""
    bound = with_other_data(project, read_data(args, False, project.network))
    print_notes(*describe_pairing(project.network, bound.network))
    return bound


def note_gaps(project: Project, samples: Samples, split: bool = True) -> None:
    """Count the filled gaps and the skipped rows. With `split`, say too when learnt rows shrink the test."""
    if project.data:
        print_notes(*describe_gaps(project.network, project.data, samples), samples.learnt_note * split)
