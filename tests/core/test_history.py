from networks import xor

from neurodraft.core import Project, history
from neurodraft.core.network import edits, layers


def test_history_is_bounded_by_steps_and_by_memory(monkeypatch):
    def steps_kept(network, edits_made):
        past = history.History(Project(network))
        for number in range(edits_made):
            past.push(Project(edits.set_weights(network, [0], number)), "edit")
        return sum(1 for _ in iter(lambda: past.undo_label and (past.undo() or True), None))

    assert steps_kept(xor(), 1_100) == 1_000
    monkeypatch.setattr(history, "MAX_BYTES", 100_000)
    assert steps_kept(layers.layered([100, 10]), 50) < 15
