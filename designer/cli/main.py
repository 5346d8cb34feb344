"""The `neurodraft` command: picks a command, runs it, and turns failures into messages and statuses."""

import argparse
import errno
import io
import os
import re
import sys
from collections.abc import Generator, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from typing import TextIO

COMMANDS = {
    "eval": "print a network's outputs for each row of a data file",
    "score": "measure how well a network does on a data file",
    "inputs": "rank the inputs by how much the score depends on them",
    "table": "print a network's truth table",
    "render": "draw a network, its regions or the whole window",
    "data": "show how a data file is read",
    "generate": "write rows from a generator or a formula",
    "new": "make a fully connected network",
    "train": "train a network on a data file",
    "sweep": "train with many settings and seeds, and compare the runs",
    "solve": "find weights, with no settings to choose",
    "explain": "work one update in numbers",
    "regions": "print the exact pieces of a piecewise-linear network",
    "separable": "say whether one straight line can separate two classes",
    "synth": "build a step network from a formula or a truth table",
    "convert": "bring a network in, or take it out",
    "grade": "mark submissions against an exercise",
    "desktop": "add Neurodraft to this computer's applications",
}
"""Each is a module in `commands` with `configure(parser)` and `run(args)`. Only one is imported."""


class _OutputFailed(OSError):
    pass


@contextmanager
def _blame_output() -> Generator[None]:
    try:
        yield
    except OSError as error:
        raise _OutputFailed(*error.args) from None


class _Output(io.TextIOBase):
    """Standard output, whose failures can be told from those of other files."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._terminal = stream, stream.isatty()

    def write(self, text: str, /) -> int:
        with _blame_output():
            return self._stream.write(text)

    def isatty(self) -> bool:
        return self._terminal


def main(words: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if words is None else words)
    # A stream that was closed at the start is None, and `print` would send messages among the results.
    sys.stdout, sys.stderr = sys.stdout or io.StringIO(), sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _reported(words)
    except KeyboardInterrupt:
        print("neurodraft: Stopped.", file=sys.stderr)
        return 130


def _reported(words: list[str]) -> int:
    # Loading `core` takes long enough for a Ctrl+C to land in it.
    from ...core.errors import NeurodraftError, Unsuccessful

    try:
        with redirect_stdout(_Output(sys.stdout)):
            status = _command(words[0], words[1:]) if words and words[0] in COMMANDS else _window(words)
        with _blame_output():
            sys.stdout.flush()
        return status
    except NeurodraftError as error:
        print(f"neurodraft: {error}", file=sys.stderr)
        return 1 if isinstance(error, Unsuccessful) else 2
    except MemoryError:
        print("neurodraft: There is not enough memory. Try fewer rows or fewer nodes.", file=sys.stderr)
        return 1
    except _OutputFailed as error:
        # Python would try to print the rest again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in (errno.EPIPE, errno.EINVAL):  # the second is how Windows reports a closed pipe
            return 0
        print(f"neurodraft: Cannot write the result: {error.strerror}.", file=sys.stderr)
        return 2
    except OSError as error:
        place = f"Cannot use “{error.filename}”" if error.filename else "The system reported an error"
        print(f"neurodraft: {place}: {error.strerror or error}.", file=sys.stderr)
        return 2
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        advice = "To report it, run the command again with PYTHONDEVMODE=1."
        print(f"neurodraft: This is a fault in Neurodraft: {error!r}. {advice}", file=sys.stderr)
        return 1


def _command(name: str, words: list[str]) -> int:
    module = import_module(f".commands.{name}", __package__)
    parser = argparse.ArgumentParser(f"neurodraft {name}", description=module.__doc__, allow_abbrev=False)
    # By itself, argparse takes -1e-3 for an option.
    parser._negative_number_matcher = re.compile(r"-[.,]?\d")
    module.configure(parser)
    module.run(parser.parse_intermixed_args(words))
    return 0


def _window(words: list[str]) -> int:
    from ...core.errors import unknown

    listing = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "neurodraft",
        usage="neurodraft [FILE]\n       neurodraft COMMAND ...",
        description="Draw small neural networks and see what they compute.",
        epilog=f"commands (each has --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="open the window on this file")
    parser.add_argument("--version", action="store_true", help="print the version")
    if len(words) > 1 and not words[0].startswith("-"):
        parser.error(unknown("command", words[0], COMMANDS))
    args = parser.parse_args(words)
    if args.version:
        from importlib.metadata import version

        print(f"neurodraft {version('neurodraft')}")
        return 0
    from ..app import run

    return run(args.file)
