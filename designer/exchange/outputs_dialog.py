"""The dialog that chooses which of a model's outputs to import."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QCheckBox, QWidget

from ..widgets.basics import column, holding, label, menu_text, named, scrolling
from ..widgets.dialogs import Dialog

_SHOWN_AT_ONCE = 6


class OutputsDialog(Dialog):
    """`problems` says for each output why it cannot be imported, or has None."""

    def __init__(
        self,
        parent: QWidget,
        introduction: str,
        problems: Mapping[str, str | None],
        use: Callable[[list[str]], object],
    ) -> None:
        super().__init__(parent, "Choose outputs", "Import")
        self._boxes, lines = {}, []
        for name, problem in problems.items():
            box = self._boxes[name] = named(QCheckBox(menu_text(name)), name)
            box.setChecked(problem is None)
            box.setEnabled(problem is None)
            box.toggled.connect(lambda _: self.ok.setEnabled(bool(self._chosen())))
            lines.append(box)
            if problem:
                lines.append(column(label(problem, "muted", wrap=True), margins=(26, 0, 0, 4)))
        choices = holding(column(*lines, spacing=6))
        self.set_body(
            label(introduction, wrap=True), scrolling(choices) if len(problems) > _SHOWN_AT_ONCE else choices
        )
        self.setMinimumWidth(460)
        self.ok.setEnabled(bool(self._chosen()))
        self.accepted.connect(lambda: use(self._chosen()))

    def _chosen(self) -> list[str]:
        return [name for name, box in self._boxes.items() if box.isChecked()]
