"""Building, lengthening and training an unrolled network, and dragging one of its weights."""

from functools import partial

from timing import medians
from windows import frames, row, training, window_on

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.network import edits
from neurodraft.core.training.run import Run
from neurodraft.core.unrolling import with_step_count


def measure(steps):
    title = f"8 recurrent neurons over {steps} steps"
    build = partial(project_for_data, generate("echo", 500, steps=steps), [8], recurrent=True)
    project = build()
    for name, work in {
        "Build": build,
        "One more step": partial(with_step_count, project, steps + 1),
        "Set up a run": partial(Run, project),
        "An epoch of 500 rows": partial(Run(project).step, "epoch"),
    }.items():
        yield f"{name}, {title}", *medians(work, rounds=3), {}, ""
    with window_on(project) as ui:
        shared = [(~ui.network.locked).argmax()]

        def drag(number):
            ui.document.preview(
                lambda old: old.with_network(edits.set_weights(old.network, shared, number / 9))
            )

        yield row(f"Dragging a shared weight, {title}", frames(drag, 60))
        ui.document.cancel()
        yield row(f"Training, {title}", training(ui))


def rows():
    for steps in (8, 80):
        yield from measure(steps)
