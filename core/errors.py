"""The failures that users are told about, and the way that long jobs report and stop."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

_VISIBLE = {code: 0x2400 + code for code in range(32)} | {ord("\n"): ord("↵")}
"""Control characters as their pictures, since a terminal would act on them."""


class NeurodraftError(Exception):
    """A failure whose message is written for the user: what went wrong, and what to try."""


class BadInput(NeurodraftError):
    """The input cannot be used, or a file cannot be read or written."""


class Unsuccessful(NeurodraftError):
    """The input was fine, but the job did not reach its goal."""


class Cancelled(Exception):
    """Raised by a `Progress` callback to stop the job that called it."""


Progress = Callable[[float], None]
"""Called often by a long job with the share done, from 0 to 1. It may raise `Cancelled`."""


def no_progress(_share: float) -> None:
    """Ignore the progress of a job that nobody watches."""


def part_of(progress: Progress, low: float, high: float) -> Progress:
    """Make the `Progress` of a part of a job, which takes the whole from `low` to `high`."""
    return lambda share: progress(low + share * (high - low))


def quoted(text: str) -> str:
    """Quote users' text for a message, cut short and on one line, so that the rest stays readable."""
    return f"“{(text if len(text) <= 60 else text[:59] + '…').translate(_VISIBLE)}”"


def listed(names: Iterable[str], most: int = 12) -> str:
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return (", ".join(map(quoted, names[:most])) or "none") + more


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `what`, and offer the nearest one."""
    known = list(known)
    near = get_close_matches(name[:100].lower(), known, n=1)
    advice = f"Did you mean {quoted(near[0])}?" if near else f"Choose from {listed(known, 16)}."
    return f"There is no {what} called {quoted(name)}. {advice}"
