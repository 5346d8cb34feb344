import shutil
import subprocess
from pathlib import Path

import pytest
from networks import SMOOTH, build, random_network, xor

from neurodraft.core import Node, Project, save
from neurodraft.core.formulas.losses import LOSSES
from neurodraft.core.formulas.optimizers import OPTIMIZERS
from neurodraft.core.network import Scaling, edits


def test_mazurs_published_numbers_appear(cli):
    """From Matt Mazur, “A Step by Step Backpropagation Example”."""
    neurons = [Node(name, "hidden", "sigmoid", bias=0.35) for name in ("h1", "h2")]
    neurons += [Node(name, "output", "sigmoid", bias=0.6) for name in ("o1", "o2")]
    ends = [(a + i, b + j) for a, b in ("ih", "ho") for j in "12" for i in "12"]
    weights = 0.15, 0.2, 0.25, 0.3, 0.4, 0.45, 0.5, 0.55
    network = build(["i1", "i2", *neurons], [(*pair, w) for pair, w in zip(ends, weights, strict=True)])
    save(Project(network), "m.ndraft")
    Path("m.csv").write_text("i1,i2,o1,o2\n0.05,0.1,0.01,0.99\n")
    options = "--digits", 9, "--optimizer", "sgd", "--loss", "half_squared", "--rate", 0.5
    text = cli("explain", "m.ndraft", "m.csv", *options).out
    for published in ("0.3775", "0.593269992", "0.298371109", "0.082167041", "0.35891648", "0.149780716"):
        assert f"= {published}" in text


def test_what_cannot_be_trained_prints_its_forward_pass_and_fails(cli):
    save(Project(xor()), "xor.ndraft")
    Path("xor.csv").write_text("x1,x2,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    printed = cli("explain", "xor.ndraft", "xor.csv", "--row", 2, status=2)
    assert "1 × 0 + 1 × 1 - 0.5 = 0.5" in printed.out and "no gradient" in printed.err
    assert "| t - y |" in cli("explain", "xor.ndraft", "xor.csv", "--optimizer", "perceptron").out
    assert "no row 5" in cli("explain", "xor.ndraft", "xor.csv", "--row", 5, status=2).err
    assert "decimal places" in cli("explain", "xor.ndraft", "xor.csv", "--digits", -1, status=2).err


def test_a_batch_averages_its_rows(cli):
    save(Project(build(["x", Node("y", "output", "linear")], [("x", "y", 1)])), "n.ndraft")
    Path("d.csv").write_text("x,y\n1,0\n2,0.5\n3,7\n")
    words = "explain", "n.ndraft", "d.csv", "--optimizer", "sgd", "--loss", "half_squared", "--rate", 0.1
    text = cli(*words, "--batch", 2).out
    assert "= (1 + 3) / 2 = 2" in text and "= 1 - 0.1 × 2 = 0.8" in text and "row 1 to row 2" in text
    assert "= (1 + 3 - 12) = -8" in cli(*words, "--batch", "all", "--sum").out
    assert cli(*words, "--row", 3, "--batch", 2).out == cli(*words, "--row", 3).out
    assert "--epochs has no effect" in cli(*words, "--epochs", 5).err


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_of_every_loss_and_optimizer_compiles(cli):
    Path("d.csv").write_text("p,q,r,s\n0.5,-1,1,0\n2,3,0,1\n")
    bodies = []
    for seed, (loss, optimizer) in enumerate(zip(LOSSES, [*OPTIMIZERS] * 2, strict=False)):
        output = "softmax" if loss in ("cross_entropy", "huber") else None
        network = random_network(seed, inputs=2, hidden=4, activations=SMOOTH, output=output)
        network = edits.change_nodes(network, network.inputs[:1], name="$_é\\x{ 😀", scaling=Scaling(1, 2))
        network = edits.change_nodes(network, network.inputs[1:], name="x₁", scaling=Scaling(1, 2))
        save(Project(network), "n.ndraft")
        options = "--loss", loss, "--optimizer", optimizer, "--l1", 1e-5, "--l2", 0.1, "--format", "latex"
        options += "--batch", 1 + seed % 2
        head, body = cli("explain", "n.ndraft", "d.csv", *options).out.split("\\begin{document}")
        bodies.append(body.replace("\\end{document}", ""))
    assert "".join(bodies).isascii()
    Path("w.tex").write_text(f"{head}\\begin{{document}}{''.join(bodies)}\\end{{document}}")
    result = subprocess.run(["pdflatex", "-interaction=nonstopmode", "w.tex"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-2000:]
