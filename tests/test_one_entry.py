"""In a copy of the source, one new entry in each table gives a working activation, loss and optimizer."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from onnxruntime import InferenceSession

ENTRIES = {
    "activations": 'Activation("softsign", "Softsign", "s / (1 + abs(s))", low=-1, high=1)',
    "losses": 'Loss("squared_hinge", "Squared hinge", "max(0, 1 − m × y)²", margin=True)',
    "optimizers": """Optimizer(
        "nesterov", "Nesterov", ("v",), ("v ← momentum × v + g", "w ← w − rate × (g + momentum × v)"), 0.1
    )""",
}
OPTIONS = "--loss squared_hinge --optimizer nesterov --rate 0.1 --momentum 0.5"
SCRIPT = f"""
from neurodraft.designer.cli.main import main
for line in [
    "train net.ndraft row.csv -o out.ndraft --epochs 1 {OPTIONS}",
    "explain net.ndraft row.csv --digits 5 {OPTIONS}",
    "eval net.ndraft row.csv",
    "convert out.ndraft net.py",
    "convert out.ndraft for_torch.py --torch",
    "convert out.ndraft net.onnx",
    "convert out.ndraft net.tex",
]:
    assert main(line.split()) == 0, line
"""


def test_one_entry_each_is_enough(tmp_path):
    package = tmp_path / "neurodraft"
    for folder in ("core", "designer", "resources"):
        shutil.copytree(Path(__file__).parents[1] / folder, package / folder)
    (package / "__init__.py").touch()
    for table, entry in ENTRIES.items():
        path = package / "core" / "formulas" / f"{table}.py"
        path.write_text(path.read_text("utf-8").replace("_TABLE = (", f"_TABLE = ({entry},"), "utf-8")
    nodes = [{"name": "x", "kind": "input"}, {"name": "y", "kind": "output", "activation": "softsign"}]
    edges = [{"from": "x", "to": "y", "weight": 1}]
    file = {"format": "neurodraft", "version": 1, "nodes": nodes, "edges": edges}
    (tmp_path / "net.ndraft").write_text(json.dumps(file))
    (tmp_path / "row.csv").write_text("x,y\n1,0\n")

    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path)}, "encoding": "utf-8"}
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, **options)
    assert done.returncode == 0, done.stderr

    # y = ½ and m = −1, so the gradient is 3 × ¼, and the step is 0.1 × 1.5 × that.
    weight, saved = 0.8875, json.loads((tmp_path / "out.ndraft").read_text("utf-8"))
    assert saved["edges"][0]["weight"] == pytest.approx(weight)
    assert (saved["training"]["loss"], saved["training"]["optimizer"]) == ("squared_hinge", "nesterov")
    assert "1 - 0.1 × (0.75 + 0.5 × 0.75) = 0.8875" in done.stdout
    assert done.stdout.endswith("y\n0.5\n")
    rows = np.float32([[-2], [3]])
    expected = pytest.approx(weight * rows / (1 + abs(weight * rows)), abs=1e-6)
    assert runpy.run_path(tmp_path / "net.py")["predict"](rows) == expected
    assert InferenceSession(tmp_path / "net.onnx").run(None, {"inputs": rows})[0] == expected
    assert "return s / (1.0 + torch.abs(s))" in (tmp_path / "for_torch.py").read_text("utf-8")
    assert r"\operatorname{softsign}(s) = s / (1 + |s|)" in (tmp_path / "net.tex").read_text("utf-8")
