from threading import Event

from neurodraft.core.building import project_for_data
from neurodraft.core.data.generators import generate
from neurodraft.core.training.run import Run
from neurodraft.designer.training.training_thread import FLAT_OUT, TrainingThread


def test_a_pause_just_as_the_guard_has_chosen_keeps_the_place(monkeypatch):
    run = Run(project_for_data(generate("moons", 100), [3], test_share=0.2), preview=True)
    run.step("epoch", 3)
    choose, chosen, started = run.choose, Event(), Event()

    def choose_and_wait_for_the_pause(_progress):
        choose()
        chosen.set()
        assert started.wait(30) and thread._halted.wait(30)

    monkeypatch.setattr(run, "choose", choose_and_wait_for_the_pause)
    thread = TrainingThread(run, run.end, FLAT_OUT)
    started.set()
    assert chosen.wait(30)
    thread.halt()
    assert (thread.error, thread.latest.seen) == (None, 3 * run.rows)
