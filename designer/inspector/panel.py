"""The inspector panel, which shows the page for what is selected."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QWidget

from ...core.geometry.kernels import map_cell
from ..document.changes import Change
from ..document.part_edits import selected_use
from ..document.session import Session
from ..document.view import View
from ..widgets.basics import column, holding, link, row, scrolling
from ..widgets.fields import TextField
from .kernel_page import kernel_page
from .page import Page
from .pages import EdgePage, ManyPage, NeuronPage, ProjectPage, SourcePage
from .part_page import PartPage, PortPage


class Inspector(View):
    watches = Change.VALUES | Change.PROBE | Change.SELECTION | Change.LOOK | Change.HISTORY
    """`HISTORY` is all that follows a refused edit, whose control must go back."""
    pace = 40

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.page: Page = ProjectPage(session)
        self._built_for: object = None
        self._first = 0
        self._scroll = scrolling(self.page)
        self._footer = column(margins=(14, 0, 14, 3))
        self.setLayout(column(self._scroll, self._footer, spacing=2))
        self._rename = link("Rename", partial(session.run, "rename"))
        self.corner = holding(row(self._rename))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.setWindowTitle(self.page.title)

    def hideEvent(self, _event: QHideEvent, /) -> None:
        self.setWindowTitle("Inspector")  # a hidden page does not follow the selection

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        if isinstance(self.page, NeuronPage):
            self.page.fit_width(self.width())

    def refresh(self, change: Change) -> None:
        session = self.session
        nodes, edges = session.selection.nodes, session.selection.edges
        selected = nodes.tobytes(), edges.tobytes()
        wanted = session.network.structure, selected, session.project.notes, session.live.uses_truth_table
        if wanted != self._built_for or (Change.DATA in change and not session.document.moving):
            self._built_for = wanted
            self._turn(self._first if Change.SELECTION not in change else 0)
        else:
            self.page.show_values()

    def _build(self) -> Page:
        session = self.session
        nodes, edges = session.selection.nodes, session.selection.edges
        if path := selected_use(session):
            return PartPage(session, path)
        if len(nodes) == 1 and not len(edges) and session.network.structure.is_passing[nodes[0]]:
            return PortPage(session, int(nodes[0]), self._first, self._turn)
        if page := kernel_page(session, nodes, edges):
            return page
        if len(nodes) + len(edges) > 1:
            return ManyPage(session, nodes, edges)
        if len(nodes):
            kind = NeuronPage if session.network.nodes[nodes[0]].is_neuron else SourcePage
            return kind(session, int(nodes[0]), self._first, self._turn)
        return EdgePage(session, int(edges[0])) if len(edges) else ProjectPage(session)

    def _turn(self, first: int) -> None:
        page, selection, self._first = self.page, self.session.selection, first
        for field in page.findChildren(TextField):
            field.revert()  # its indices belong to the old wiring
        alone = len(selection.neurons) == len(selection.nodes) == 1 and not len(selection.edges)
        alone = alone and not map_cell(self.session.network, int(selection.nodes[0]))
        if alone and isinstance(page, NeuronPage) and page.turn_to(int(selection.nodes[0]), first):
            page.show_values()
        else:
            self._replace_page()
        for field in self.page.findChildren(TextField):
            field.is_stale = self.session.rewiring_check()
        self.setWindowTitle(self.page.title)
        self._rename.setVisible(isinstance(self.page, NeuronPage | SourcePage | PortPage))

    def _replace_page(self) -> None:
        old, focus, scrolled = self.page, QApplication.focusWidget(), self._scroll.verticalScrollBar().value()
        focused = focus.accessibleName() if focus and old.isAncestorOf(focus) else None
        self.page = self._build()
        self.page.setContentsMargins(14, 3, 14, 0)
        self.page.show_values()
        if focused is not None:
            self.setFocus()
        # The old page may be in the middle of an event, and its indices belong to the old wiring.
        for control in old.findChildren(QWidget):
            control.blockSignals(True)
        self._scroll.takeWidget()
        old.deleteLater()
        self._scroll.setWidget(self.page)
        self.page.order_controls()
        if isinstance(old, NeuronPage):
            old.card.hide()
            old.card.deleteLater()
        if isinstance(self.page, NeuronPage):
            self._footer.addWidget(self.page.card)
            self.page.card.setVisible(self.page.terms is None)
            self.page.fit_width(self.width())
        if old.title == self.page.title:
            self._scroll.verticalScrollBar().setValue(scrolled)
        same = (w for w in self.page.findChildren(QWidget) if focused and w.accessibleName() == focused)
        if successor := next((w for w in same if w.focusPolicy() != Qt.FocusPolicy.NoFocus), None):
            successor.setFocus()
