"""The pop-up with a tick for each usual feature, the degree of powers, and a field for any formula."""

from functools import lru_cache, partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame

from ...core import features
from ...core.errors import BadInput
from ...core.formulas.parsing import written_name
from ..canvas.viewport import Viewport
from ..document.changes import Change
from ..document.large_edits import compute_waiting
from ..widgets.basics import Choice, button, column, label, row
from ..widgets.formula_field import FormulaField
from . import edits
from .ticks import Ticks


class FeaturePanel(QFrame):
    """It stays open, so that one feature after another can be tried while a run goes on."""

    def __init__(self, canvas: Viewport) -> None:
        super().__init__(canvas, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setAccessibleName("Features")
        self._canvas, self._session, self.ticks = canvas, canvas.session, Ticks(canvas, columns=2)
        network, axes = canvas.session.network, edits.axes(canvas.session)
        self._degree_of = lru_cache(maxsize=1)(lambda _structure: features.degree_of(canvas.session.network))
        degrees = [(degree, str(degree)) for degree in edits.DEGREES]
        self.degree = Choice("Degree", degrees, partial(edits.set_degree, canvas))
        example = f"Any formula, such as abs({written_name(network.nodes[axes[0]].name)})"
        self.field = FormulaField("Formula", network.names(network.inputs), example)
        self._add_button = button("Add", self._add_typed)
        self.field.edit.returnPressed.connect(self._add_typed)
        for signal in (self.field.changed, self.degree.activated, canvas.session.document.changed):
            signal.connect(self._show_state)
        typing = row(self.field, column(self._add_button, None))
        layout = column(self.ticks, row(label("All powers up to"), self.degree), typing, spacing=10)
        layout.setContentsMargins(14, 12, 14, 4)
        self.setLayout(layout)
        self.setFixedWidth(320)
        self._show_state()

    def pop_up(self, at: QPoint) -> None:
        """Open with the top left corner at `at`, or as near to it as the screen allows."""
        self.ticks.refresh(Change.STRUCTURE)
        self.adjustSize()
        room = self.screen().availableGeometry().adjusted(0, 0, -self.width(), -self.height())
        self.move(max(min(at.x(), room.right()), room.left()), max(min(at.y(), room.bottom()), room.top()))
        self.show()
        self.field.setFocus()

    def _show_state(self, _change: object = None) -> None:
        self.degree.show_value(self._degree_of(self._session.network.structure))
        self._add_button.setEnabled(self.field.formula is not None)

    def _add_typed(self) -> None:
        if self.field.formula is None:
            return
        session, add = self._session, partial(features.with_features, formulas=[self.field.formula])
        before = session.project
        try:
            after = compute_waiting(session, "Add feature", before, partial(add, before))
        except BadInput as error:
            self.field.show_problem(str(error))
            return
        if after is before:
            self.field.show_problem("The network already has this feature.")
        elif edits.edit_features(
            self._canvas, "Add feature", lambda project: after if project is before else add(project)
        ):
            self.field.set_text("")
