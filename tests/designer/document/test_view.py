from neurodraft.core.network import edits
from neurodraft.designer.document.changes import Change
from neurodraft.designer.document.view import View


def test_a_change_within_another_does_not_hide_the_first(ui, qtbot):
    seen = []

    class Watcher(View):
        def refresh(self, change):
            seen.append(change)

    def edit_again(change):
        if Change.STRUCTURE in change:
            ui.document.edit_network("Set", lambda network: edits.set_weights(network, [0], 7))

    ui.document.changed.connect(edit_again)
    qtbot.addWidget(watcher := Watcher(ui.session))
    watcher.show()
    seen.clear()
    ui.document.edit_network("Delete", lambda network: edits.remove(network, [0]))
    assert Change.STRUCTURE in seen[0]
