"""Run every benchmark, or those named, and print one Markdown table. See docs/developers/speed.md."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

NAMES = ["epochs", "convolution", "sweeps", "evaluation", "solving", "commands", "files", "grading", "wide"]
NAMES += ["models", "notebook", "parts"]
NAMES += [
    "recurrence",
    "manual",
    "starting",
    "dragging",
    "layer_heads",
    "loss_surface",
    "experiments",
    "data_sets",
    "digits",
    "geometry",
    "live",
    "huge",
    "sharing",
    "folded",
    "drawing",
    "panels",
    "many_inputs",
    "memory",
]


def shown(seconds):
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def print_rows(name):
    sys.path.append(str(Path(__file__).parent.parent))
    for work, ours, peers, note in import_module(name).rows():
        beside = "; ".join(f"{peer} {shown(seconds)}" for peer, seconds in peers.items())
        speed = f"{min(peers.values()) / ours:.2f}×" if peers else ""
        print(f"| {work} | {shown(ours)} | {beside} | {speed} | {note} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--rows"]:
        print_rows(sys.argv[2])
    else:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program has its bytecode
        print(
            "| Work | Neurodraft | Peers | Our speed, against the fastest | Notes |\n" + "| --- " * 5 + "|",
            flush=True,
        )
        # A process each, so that no library's threads or memory outlast its own benchmark.
        statuses = [
            subprocess.call([sys.executable, __file__, "--rows", name]) for name in sys.argv[1:] or NAMES
        ]
        sys.exit(any(statuses))
