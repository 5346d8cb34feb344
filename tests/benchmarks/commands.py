"""`eval` and `table` on XOR as whole commands, beside a Python that only imports NumPy."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from networks import xor
from timing import medians

from neurodraft.core import Project, save

NEURODRAFT = Path(sys.executable).with_name("neurodraft")


def rows():
    with TemporaryDirectory() as folder:
        # Both sides keep their bytecode, as an installed program does.
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}

        def command(*words):
            return lambda: subprocess.check_output(words, env=environment, cwd=folder, text=True)

        save(Project(xor()), Path(folder, "xor.ndraft"))
        Path(folder, "xor.csv").write_text("x1,x2\n0,0\n0,1\n1,0\n1,1\n")
        for name, *files in (("eval", "xor.ndraft", "xor.csv"), ("table", "xor.ndraft")):
            work = command(NEURODRAFT, name, *files)
            assert [line[-1] for line in work().split()] == list("y0110")
            ours, bare = medians(work, command(sys.executable, "-c", "import numpy"), rounds=15)
            yield f"`{name}` on XOR, the whole command", ours, {"importing NumPy": bare}, "The goal is 0.33×"
