"""Counting what random use has really reached, since a run that misses a feature says nothing about it."""

from collections import Counter
from functools import partial

from PySide6.QtWidgets import QDialog

from .hands import family_of


class Reach:
    def __init__(self):
        self.counts, self.possible = Counter(), set()
        self._step = None

    def watch(self, ui):
        for name, action in ui.session.commands.items():
            self.possible.add(key := ("command", family_of(name)))
            action.triggered.connect(partial(self._count, key))
        self.possible |= {("tab", name) for tabs in _groups(ui) for name in tabs.names}

    def _count(self, key, *_):
        self.counts[key] += 1

    def look(self, ui):
        """Count what is on show after an action."""
        found = [("tab", tabs.current) for tabs in _groups(ui) if tabs.isVisible()]
        found += [("dialog", type(d).__name__) for d in ui.window.findChildren(QDialog) if d.isVisible()]
        found += [("box", kind) for kind in {box.kind for box in ui.canvas.scene.drawing.boxes}]
        if ui.session.gesture:
            found.append(("gesture", type(ui.session.gesture).__name__))
        history = ui.document.history
        if history.current is not self._step and history.undo_label:
            found.append(("edit", history.undo_label))
        self._step = history.current
        self.counts.update(found)

    def report(self):
        lines = []
        for kind in sorted({kind for kind, _ in self.counts}):
            counts = [
                f"{name} {count}" for (each, name), count in sorted(self.counts.items()) if each == kind
            ]
            lines.append(f"{kind}: {', '.join(counts)}")
        missed = [" ".join(key) for key in sorted(self.possible - set(self.counts))]
        return "\n".join([*lines, f"never reached: {', '.join(missed)}"])


def _groups(ui):
    workspace = ui.window.workspace
    return workspace.main, *workspace.groups, workspace.guide
