"""The Working tab: one update for one row, a step at a time."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMenu

from ....core.analysis.working.notation import MAX_DIGITS, Step
from ....core.analysis.working.sheet import Sheet
from ....core.analysis.working.writing import MAX_STEPS, Html, Plain, written
from ....core.errors import Progress
from ....core.text import counted
from ...document.changes import Change
from ...document.large_edits import edit_large, is_large
from ...document.session import Session
from ...document.shared_edits import use_textbook_settings
from ...document.view import View
from ...tasks.background import Background
from ...widgets.basics import button, column, empty_note, holding, link, menu_button, named, offer, row
from ...widgets.fields import TextField
from .page import StepPage
from .row_inputs_bar import RowInputsBar
from .stepping import Stepping

_STYLES = {"markdown": "Markdown", "latex": "LaTeX", "text": "text"}
_MAX_ON_CANVAS = 40


class WorkingPanel(View):
    watches = Change.VALUES | Change.REPLACED | Change.PROBE | Change.LOOK
    pace = 120

    def __init__(self, session: Session) -> None:
        stepping = Stepping(session)  # first, so that it hears of a new project before this view does
        super().__init__(session)
        self.stepping = stepping
        self._lit: Step | None = None
        # Lighting is a change of its own. Made inside another, it would reach some views ahead of that one.
        self._later = QTimer(self, singleShot=True, interval=0)
        self._later.timeout.connect(self._light)
        self._sheet = Background(session.jobs, self._take)
        key = Qt.Key
        self.page = StepPage(
            {
                key.Key_Left: partial(self._step, -1),
                key.Key_Right: partial(self._step, 1),
                key.Key_Home: partial(stepping.go, 0),
                key.Key_End: lambda: stepping.go(len(stepping.sheet or ())),
                key.Key_PageUp: partial(stepping.next_row, -1),
                key.Key_PageDown: stepping.next_row,
                key.Key_Plus: partial(self._add_digits, 1),
                key.Key_Equal: partial(self._add_digits, 1),
                key.Key_Minus: partial(self._add_digits, -1),
            }
        )
        self.row_inputs = RowInputsBar(session, stepping)
        self._empty = empty_note("Add a neuron, and its arithmetic will be worked here, a step at a time.")
        self.back = named(link("‹ Back", partial(self._step, -1), "The step before (Left)"), "Back")
        self.next = named(link("Next ›", partial(self._step, 1), "The next step (Right)"), "Next")
        self.apply = link("Apply", self._apply, "Make this row's update, as training would")
        self.more = menu_button("More", self._fill_menu)
        self.corner = holding(row(self.back, self.next, self.apply, self.more, spacing=4))
        self._fix = button("", self._apply_fix)
        self._body = holding(column(self.row_inputs, row(self.page, column(self._fix, None)), spacing=5))
        self.setLayout(column(self._empty, self._body))
        self.setContentsMargins(16, 5, 10, 2)
        self.setFocusProxy(self.page)
        stepping.changed.connect(self._show_step)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_step()

    def resizeEvent(self, _event: QResizeEvent, /) -> None:
        """Leave the tabs room for their names."""
        roomy = self.width() > 620
        self.back.setText("‹ Back" if roomy else " ‹ ")
        self.next.setText("Next ›" if roomy else " › ")

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._lit = None
        self._later.start()

    def _light(self) -> None:
        sheet, step = self.stepping.sheet, self._lit
        if step and sheet and sheet.network.structure is self.session.network.structure:
            self.session.light(list(step.nodes), list(step.edges))
            self.session.show_dropped(sheet.dropped.tolist())
            self.session.show_gradients(sheet.found(self.stepping.place, _MAX_ON_CANVAS), sheet.fading)
        else:
            self.session.light([], [])
            self.session.show_dropped([])
            self.session.show_gradients([])

    def refresh(self, change: Change) -> None:
        session, stepping = self.session, self.stepping
        if stepping.sheet is None and not session.live.probe_is_chosen:  # then start at the first row
            QTimer.singleShot(0, self, partial(stepping.go_to_row, 0))
        make = stepping.prepare()
        if slow := is_large(session.project) or session.project.training.l2 == "auto":
            self.apply.setEnabled(False)
            self._fix.hide()
        self._sheet.request(make, quick=not slow)

    def _take(self, sheet: Sheet) -> None:
        if sheet.network.structure is self.session.network.structure:
            self._lit = None
            self.stepping.take(sheet)
            self.row_inputs.show_sheet(sheet)
            self._show_step()

    def _settle(self) -> bool:
        """Take what is being typed, since a click on these buttons ends no typing. False if it is no good."""
        field = QApplication.focusWidget()
        if isinstance(field, TextField) and not field.commit():
            return False
        if field not in (self.back, self.next, self.apply):
            self.page.setFocus()
        return True

    def _step(self, by: int) -> None:
        if self._settle():
            self.stepping.go(self.stepping.place + by)

    def _add_digits(self, by: int) -> None:
        self.stepping.set_digits(self.stepping.digits + by)

    def _apply(self) -> bool:
        return self._settle() and self.stepping.apply()

    def _show_step(self) -> None:
        session, sheet, place = self.session, self.stepping.sheet, self.stepping.place
        if not (sheet and self.isVisible() and sheet.network.structure is session.network.structure):
            return
        some = bool(sheet.network.structure.is_neuron.any())
        self._body.setVisible(some)
        self._empty.setVisible(not some)
        step, samples, where = sheet[place], session.live.samples, f"step {place + 1:,} of {len(sheet):,}"
        if samples and sheet.row is not None and sheet.row < len(samples):
            where += f" · row {samples.rows[sheet.row] + 1:,}"
            where += f", a {samples.part_of(sheet.row)} row" * (not samples.training[sheet.row])
        where += f" · {counted(self.stepping.digits, 'decimal')} (+ or −)"
        self.page.show_step(step, Html(sheet.network), where)
        self._lit = step
        self._later.start()
        for control, enabled in (
            (self.back, place > 0),
            (self.next, place < len(sheet) - 1),
            (self.apply, sheet.update is not None and not self._sheet.busy),
            (self.more, some),
        ):
            if control.hasFocus() and not enabled:
                self.page.setFocus()
            control.setEnabled(enabled)
        self.apply.setVisible(session.project.may_train)
        obstacle = sheet.obstacle if sheet.kind(place) == "stop" and session.project.may_train else None
        self._fix.setText(obstacle.fix_title if obstacle else "")
        self._fix.setVisible(bool(obstacle and obstacle.fix) and not self._sheet.busy)

    def _apply_fix(self) -> None:
        if (sheet := self.stepping.sheet) and sheet.obstacle and sheet.obstacle.fix:
            self.page.setFocus()
            edit_large(self.session, sheet.obstacle.fix_title, sheet.obstacle.fix)

    def _fill_menu(self, menu: QMenu) -> None:
        self._settle()
        stepping, sheet, selection = self.stepping, self.stepping.sheet, self.session.selection
        if not sheet:
            return
        parts = menu.addMenu("Go to")
        for title, place in sheet.phases().items():
            offer(parts, title, partial(stepping.go, place))
        if sheet.network.structure is self.session.network.structure:
            found = sheet.about(selection.nodes[:1], selection.edges[:1])
            parts.addSeparator()
            for place in found:
                offer(parts, Plain(sheet.network).prose(sheet[place].title), partial(stepping.go, place))
            if not found:
                parts.addAction("Select a node or an edge to list its steps").setEnabled(False)
        if self.session.live.samples:
            offer(menu, "Next row", stepping.next_row)
            offer(menu, "Previous row", partial(stepping.next_row, -1))
            if self.apply.isEnabled() and self.session.project.may_train:
                offer(menu, "Apply, then take the next row", lambda: self._apply() and stepping.next_row())
        menu.addSeparator()
        textbook = partial(use_textbook_settings, self.session)
        offer(menu, "Use textbook settings: SGD, half squared error", textbook)
        places = menu.addMenu("Decimal places")
        for digits in range(MAX_DIGITS + 1):
            offer(places, str(digits), partial(stepping.set_digits, digits), digits == stepping.digits)
        menu.addSeparator()
        for style, title in _STYLES.items():
            offer(menu, f"Copy as {title}", partial(self._copy, sheet, style))

    def _copy(self, sheet: Sheet, style: str) -> None:
        def write(progress: Progress) -> str:
            return "\n\n".join(written(sheet, style, progress)) + "\n"

        def done(text: str) -> None:
            QApplication.clipboard().setText(text)
            abridged = ", abridged," * (len(sheet) > MAX_STEPS)
            needs = " It needs amsmath, and fontenc with T1." * (style == "latex")
            self.session.hint(f"Copied the working{abridged} as {_STYLES[style]}.{needs}")

        self.session.jobs.start("Writing the working", write, done)
