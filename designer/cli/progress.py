"""What goes to standard error: notes, and a progress bar when that is a terminal."""

import sys
from collections.abc import Generator
from contextlib import contextmanager

from ...core.errors import Progress, no_progress


def print_notes(*notes: str) -> None:
    for note in filter(None, notes):
        print(f"neurodraft: {note}", file=sys.stderr)


@contextmanager
def progress_bar(description: str) -> Generator[Progress]:
    """Show a bar once the job has taken a moment, and erase it at the end."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from tqdm import tqdm

    # A bar of the full width would wrap when Ctrl+C is echoed after it, and stay on the screen.
    layout = "{desc} {percentage:3.0f}% |{bar:30}| {elapsed}, {remaining} to go"
    with tqdm(desc=description, total=1000, bar_format=layout, leave=False, delay=0.2, miniters=0) as bar:

        def show(share: float) -> None:
            bar.update(round(1000 * min(max(share, 0), 1)) - bar.n)

        yield show
