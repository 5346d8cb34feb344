"""Offering to unroll a loop that has been drawn, and changing the number of steps later."""

from collections.abc import Callable
from functools import partial
from random import randrange

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit

from ...core.arrays import indices
from ...core.data.sequences import USUAL_STEPS, sequence_shape
from ...core.errors import BadInput
from ...core.network.recurrence.loops import Loop, is_sketch, whole_layers, with_loops
from ...core.network.recurrence.steps import check_steps, is_last_only, steps_of
from ...core.text import whole_number
from ..document.large_edits import edit_large, rewire
from ..widgets.basics import label, set_role
from ..widgets.dialogs import Dialog
from .viewport import Viewport

_UNROLLING = (
    "The network is repeated side by side, once for each step in time, with the same weights. "
    "The loop then leads from each step to the next. Before the first step, every value is 0."
)
_CHANGING = "The weights stay as they are. Generated data and windows follow."


class StepsDialog(Dialog):
    """`done` is given the number of steps, whether only the last has outputs, and the tick of `layers`."""

    def __init__(
        self,
        canvas: Viewport,
        title: str,
        about: str,
        count: int,
        last_only: bool,
        done: Callable[[int, bool, bool], object],
    ) -> None:
        super().__init__(canvas.window(), title, title.split()[0])
        self.count = QLineEdit(str(count))
        self.count.setAccessibleName("Steps")
        self.count.setFixedWidth(70)
        self.layers = QCheckBox("Loop the &whole layer, from each neuron to each")
        self.last_only = QCheckBox("Give outputs at the &last step only")
        self.last_only.setChecked(last_only)
        self._about, self.note = about, label(about, "muted", wrap=True)
        form = QFormLayout(verticalSpacing=8)
        form.addRow("&Steps", self.count)
        self.set_body(form, self.layers, self.last_only, self.note, None)
        self.layers.hide()
        self.setMinimumWidth(460)
        self.count.textChanged.connect(self._check)
        self.count.selectAll()
        self.accepted.connect(
            lambda: done(self._typed(), self.last_only.isChecked(), self.layers.isChecked())
        )

    def _typed(self) -> int:
        check_steps(count := whole_number(self.count.text()) or 0)
        return count

    def _check(self) -> None:
        try:
            self._typed()
            problem = ""
        except BadInput as error:
            problem = str(error)
        self.note.setText(problem or self._about)
        set_role(self.note, "warning" if problem else "muted")
        self.ok.setEnabled(not problem)


def _ask_to_unroll(canvas: Viewport, drawn: Loop, wide: Loop) -> None:
    from ...core.unrolling import unrolled

    session, seed = canvas.session, randrange(2**31)
    shape, structure = sequence_shape(session.project.data), session.network.structure

    def done(count: int, last_only: bool, whole: bool) -> None:
        edit = partial(
            unrolled, loops=[wide if whole else drawn], count=count, last_only=last_only, seed=seed
        )
        if session.network.structure is structure and edit_large(session, "Unroll", edit):
            session.selection.set()
            sequences = {"Generate sequences…": partial(session.run, "sequence_data")}
            offers = sequences if session.project.data is None else {}
            session.tell("Double-click a step to see inside. An edit there changes every step.", offers)
            canvas.fit()

    usual = (shape.steps, shape.last_only) if shape else (USUAL_STEPS, False)
    dialog = StepsDialog(canvas, "Unroll the loop", _UNROLLING, *usual, done)
    if len(wide[0]) * len(wide[1]) > 1:
        dialog.layers.show()
        # Threshold neurons with weights are wired by hand. Others learn, which takes the whole layer.
        flat = any(structure.functions[n].is_flat for n in wide[1].tolist())
        dialog.layers.setChecked(not flat or is_sketch(session.network))
    dialog.open()


def offer_to_unroll(canvas: Viewport, source: int, target: int) -> None:
    session = canvas.session
    drawn, wide = (indices([source]), indices([target])), whole_layers(session.network, source, target)
    if not steps_of(session.network):
        text = "This edge would close a cycle. Such a loop can be unrolled into steps in time."
        session.tell(text, {"Unroll…": partial(_ask_to_unroll, canvas, drawn, wide)})
        return

    def add(loop: Loop) -> None:
        rewire(session, "Add loop", partial(with_loops, loops=[loop], seed=randrange(2**31)))

    offers = {"Lead it to the next step": partial(add, drawn)}
    if len(wide[0]) * len(wide[1]) > 1:
        offers["For the whole layer"] = partial(add, wide)
    session.tell("This edge closes a loop inside a step.", offers)


def change_steps(canvas: Viewport) -> None:
    from ...core.unrolling import with_step_count

    session = canvas.session

    def done(count: int, last_only: bool, _whole: bool) -> None:
        if edit_large(session, "Change steps", partial(with_step_count, count=count, last_only=last_only)):
            canvas.fit()

    now = len(steps_of(session.network)), is_last_only(session.network)
    StepsDialog(canvas, "Change the steps", _CHANGING, *now, done).open()
