"""60,000 generated digits of 28×28, from opening the file to the trained network, beside scikit-learn."""

import warnings
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import medians, seconds

from neurodraft.core import load, save
from neurodraft.core.building import project_for_data
from neurodraft.core.data.tables import read_table
from neurodraft.core.training.run import train
from neurodraft.designer.cli.main import main

EPOCHS, BATCH, RATE = 10, 200, 0.001
"""The batch and the rate are scikit-learn's defaults."""


def ours(path, **settings):
    project = project_for_data(read_table(path), [64], test_share=0.2)
    return train(project.with_settings(**settings))


def theirs(path):
    import pandas
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.model_selection import train_test_split
    from sklearn.neural_network import MLPClassifier

    table = pandas.read_csv(path)
    digits = table.pop("digit").to_numpy()
    inputs, test_inputs, digits, test_digits = train_test_split(
        table.to_numpy() / 255, digits, test_size=0.2, random_state=0
    )
    model = MLPClassifier([64], batch_size=BATCH, learning_rate_init=RATE, max_iter=EPOCHS, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(inputs, digits)
    assert model.n_iter_ == EPOCHS
    return model.score(test_inputs, test_digits)


def rows():
    with TemporaryDirectory() as folder:
        path, saved, found = Path(folder, "digits.csv"), Path(folder, "digits.ndraft"), {}
        with redirect_stdout(None):
            main(["generate", "digits", "--rows", "60000", "--picture", "28x28", "-o", str(path)])
        times = medians(
            lambda: found.update(ours=ours(path, optimizer="adam", rate=RATE, batch=BATCH, epochs=EPOCHS)),
            lambda: found.update(theirs=theirs(path)),
            rounds=3,
        )
        accuracies = found["ours"].score.test_accuracy, found["theirs"]
        assert min(accuracies) > 0.95
        work = f"60,000 digits of 28×28 from CSV to a trained 784-64-10, {EPOCHS} epochs of Adam"
        note = "Test accuracy: ours {:.1%}, theirs {:.1%}".format(*accuracies)
        yield work, times[0], {"pandas and scikit-learn": times[1]}, note

        taken = seconds(lambda: found.update(ours=ours(path)))
        note = f"Test accuracy {found['ours'].score.test_accuracy:.1%}"
        yield "The same with every default, so with L2 chosen by trials", taken, {}, note
        taken = seconds(lambda: save(found["ours"].project, saved))
        yield "Save that project", taken, {}, f"{saved.stat().st_size / 1e6:.0f} MB"
        yield "Open it again", seconds(lambda: load(saved)), {}, ""
