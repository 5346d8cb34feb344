"""The notebook's functions on a pandas table, beside scikit-learn's MLP with the same layers and epochs."""

import warnings
from functools import partial

import numpy as np
import pandas
from sklearn.neural_network import MLPClassifier
from timing import medians

import neurodraft.core as nd

EPOCHS = 10


def measure(count):
    x = pandas.DataFrame(np.random.default_rng(0).normal(size=(count, 10)), columns=list("abcdefghij"))
    y = np.array(["low", "middle", "high"])[np.digitize(x.a + x.b * x.c, [-0.5, 0.5])]
    peer = MLPClassifier([16], "tanh", batch_size=32, max_iter=EPOCHS, n_iter_no_change=EPOCHS)

    def fit():
        project = nd.build(x, y, hidden=16, activation="tanh", test_share=0)
        return nd.train(project, epochs=EPOCHS, batch=32, optimizer="adam")

    project = fit()
    for name, ours, theirs in (
        (f"`build` and `train` for {EPOCHS} epochs", fit, partial(peer.fit, x, y)),
        ("`predict`", partial(nd.predict, project, x), partial(peer.predict, x)),
        ("`score`", partial(nd.score, project, x, y), partial(peer.score, x, y)),
    ):
        ours, theirs = medians(ours, theirs, rounds=3)
        yield f"{name}, {count:,} rows", ours, {"scikit-learn": theirs}, ""
    yield f"A project's figure in Jupyter, {count:,} rows", *medians(project._repr_png_, rounds=1), {}, ""


def rows():
    warnings.simplefilter("ignore")  # so few epochs do not converge
    for count in (2_000, 20_000):
        yield from measure(count)
