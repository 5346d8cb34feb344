"""What the file dialogs are given: good, odd and damaged files of every kind that the window opens."""

import gzip
import re
from fnmatch import fnmatch

from mixed import ODD_NAMES, lesson_text, start, table_text
from networks import random_network
from onnx_models import SAMPLING_AGENT, model_from
from PySide6.QtWidgets import QFileDialog

from neurodraft.core import Project, save
from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.exercise import Exercise
from neurodraft.core.formats.convert import export
from neurodraft.core.network import edits
from neurodraft.core.teaching.handout import hand_out


def write_files(folder):
    odd = random_network(1, inputs=2, hidden=3)
    for index, name in enumerate(ODD_NAMES):
        odd = edits.rename(odd, index, name)
    save(Project(odd), folder / "odd.ndraft")
    save(moons := project_for_data(generate("moons", 60), [3]), folder / "moons.ndraft")
    save(start("parts"), folder / "adder.ndraft")
    save(hand_out(moons, Exercise(ODD_NAMES[0], "$x_1 \\le x_2$")), folder / "exercise.ndraft")
    (folder / "damaged.ndraft").write_text('{"format": "neurodraft", "ver')

    export(start("convolution"), folder / "model.onnx")
    model = model_from(folder / "agent.onnx", SAMPLING_AGENT)
    (folder / "packed.onnx.gz").write_bytes(gzip.compress(model.read_bytes()))
    (folder / "model.keras").write_bytes(b"PK")

    (folder / "table.csv").write_text(table_text(), "utf-8")
    (folder / "curve.csv").write_text("\n".join(f"{n},{n * n / 7}" for n in range(30)))
    (folder / "private.csv").write_text("x1,x2,y\n0,1,0\n1,-1,1\n")
    rows = [["label", *(f"pixel{n}" for n in range(16))]]
    rows += [[row % 2, *(row * n % 256 for n in range(16))] for row in range(30)]
    (folder / "pixels.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))

    (folder / "a & b.toml").write_text(lesson_text().replace("NAND", ODD_NAMES[0]), "utf-8")
    for shade, name in enumerate(("dark & a", "light")):  # the folder itself is data too
        (folder / name).mkdir()
        (folder / name / "image.pgm").write_bytes(b"P5 3 3 255 " + bytes(range(200 * shade, 200 * shade + 9)))
    (folder / "picture.pgm").write_bytes(b"P5 4 4 255 " + bytes(range(0, 256, 16)))


def file_for(dialog, folder, rng):
    """Mostly one of the kind that the dialog asks for."""
    if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
        return folder / "gone" / "x" if rng.random() < 0.2 else folder / f"saved {rng.randrange(4)}"
    if dialog.fileMode() == QFileDialog.FileMode.Directory:
        return folder
    files = sorted(path for path in folder.iterdir() if path.is_file())
    patterns = re.findall(r"\*[\w.]*", dialog.selectedNameFilter())
    suited = [path for path in files if any(fnmatch(path.name, pattern) for pattern in patterns)]
    return rng.choice(suited if suited and rng.random() < 0.8 else files)
