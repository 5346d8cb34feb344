"""The whole `grade` command on 200 submissions, each of which carries its exercise and data."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from commands import NEURODRAFT

from neurodraft.core import load, save
from neurodraft.core.network.layers import layered
from neurodraft.resources import FOLDER


def _seconds(exercise, sizes, private=0):
    [task] = (FOLDER / "exercises").glob(f"*_{exercise}.ndraft")
    with TemporaryDirectory() as folder:
        for seed in range(200):
            save(load(task).but(network=layered(sizes, seed=seed)), Path(folder, f"{seed}.ndraft"))
        command = [NEURODRAFT, "grade", task, *sorted(Path(folder).iterdir())]
        if private:
            rows = Path(folder, "private.csv")
            subprocess.check_output([NEURODRAFT, "generate", "spirals", "--rows", str(private), "-o", rows])
            command += ["--data", rows]
        began = perf_counter()
        lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
        seconds = perf_counter() - began
    assert len(lines) == 201
    return seconds


def rows():
    for exercise, sizes in (("XOR", [2, 2, 1]), ("Two_spirals", [2, 12, 12, 1])):
        title = f"Grade 200 files: {exercise.replace('_', ' ')}"
        yield title, _seconds(exercise, sizes), {}, "The whole command. The goal is 3 s"
    for count in (2_000, 20_000):
        title = f"Grade 200 files on {count:,} private rows"
        yield title, _seconds("Two_spirals", [2, 12, 12, 1], count), {}, "The whole command"
