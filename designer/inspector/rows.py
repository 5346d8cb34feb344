"""One number in the inspector: its name, a slider, a field and a lock."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QWidget

from ...core.arrays import Ints, indices
from ...core.network import Network, edits
from ...core.project import on_network
from ..document.gesture import Gesture
from ..document.session import Session
from ..document.shared_edits import toggle_locks
from ..widgets.basics import ElidedLabel, row, tip
from ..widgets.fields import NumberField
from ..widgets.painting import draw_lock, smooth_painter
from ..widgets.slider import SignedSlider
from ..widgets.theme import pen, theme
from .share_button import ShareButton

NAME_WIDTH = 78


@dataclass(frozen=True)
class Number:
    """A number of the network, or the same one of several nodes or edges."""

    name: str
    step: str
    """The undo step's label."""
    read: Callable[[Network], list[float]]
    write: Callable[[Network, float], Network]
    lockable: tuple[Ints, Ints] | None = None
    """The neurons and edges that its lock holds."""


def weight(name: str, edges: Ints) -> Number:
    return Number(
        name,
        "Set weight",
        lambda network: [network.weights[edges].min(), network.weights[edges].max()],
        lambda network, value: edits.set_weights(network, edges, value),
        (indices([]), edges),
    )


def bias(name: str, nodes: Ints, lockable: bool = True) -> Number:
    return Number(
        name,
        "Set bias",
        lambda network: network.biases[nodes].tolist(),
        lambda network, value: edits.set_biases(network, nodes, value),
        (nodes, indices([])) if lockable else None,
    )


class _Lock(QAbstractButton):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(f"Lock {name}")
        self.setToolTip(tip("Training leaves a locked number alone"))
        self.setCheckable(True)
        self.setProperty("tabLast", True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        return QSize(18, 22)

    def paintEvent(self, _event: QPaintEvent, /) -> None:
        with smooth_painter(self) as painter:
            color = theme.colors.ink if self.isChecked() else theme.colors.faint
            draw_lock(painter, self.width() / 2 - 1, self.height() / 2, 12, color, self.isChecked())
            if self.hasFocus():
                painter.setPen(pen(theme.colors.accent))
                painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 4, 4)


class SliderRow(QWidget):
    """A name, a slider and a field."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.slider, self.field = SignedSlider(name), NumberField(name)
        self.title = ElidedLabel(name, "muted")
        self.title.setFixedWidth(NAME_WIDTH)
        self.field.setFixedWidth(80)
        self.field.setPlaceholderText("mixed")
        self.parts = row(self.title, self.slider, self.field, spacing=6)
        self.setLayout(self.parts)


class _Slide(Gesture):
    def __init__(self, session: Session, step: str) -> None:
        self._document, self._step = session.document, step

    def finish(self) -> None:
        self._document.commit(self._step)


class NumberRow(SliderRow):
    def __init__(self, session: Session, number: Number) -> None:
        super().__init__(number.name)
        self._session, self._number = session, number
        self._slide = _Slide(session, number.step)
        self.lock, self.share = _Lock(number.name), ShareButton(session)
        self.parts.insertWidget(2, self.share)
        self.parts.addWidget(self.lock)
        self.lock.setVisible(number.lockable is not None)
        self.lock.clicked.connect(self._toggle_lock)
        self.field.entered.connect(self._enter)
        self.slider.grabbed.connect(lambda: session.begin(self._slide))
        self.slider.dragged.connect(self._drag)
        self.slider.released.connect(session.finish_gesture)

    def rebind(self, number: Number) -> None:
        """Show another number of the same sort."""
        self._number = number
        self.title.setText(number.name)
        self.slider.setAccessibleName(number.name)
        self.field.setAccessibleName(number.name)
        self.lock.setAccessibleName(f"Lock {number.name}")

    @property
    def size_of_value(self) -> float:
        return max(map(abs, self._number.read(self._session.network)))

    def show_values(self, largest: float) -> None:
        network = self._session.network
        values = self._number.read(network)
        self.slider.show_value(float(values[0]), largest, frozen=isinstance(self._session.gesture, _Slide))
        self.field.show_value(float(values[0]) if min(values) == max(values) else None)
        if self._number.lockable:
            neurons, edges = self._number.lockable
            self.share.show_for(self._number.name, neurons, edges)
            self.lock.setChecked(
                bool(network.structure.bias_locked[neurons].all() and network.locked[edges].all())
            )

    def _toggle_lock(self) -> None:
        if self._number.lockable:
            toggle_locks(self._session, *self._number.lockable)

    def _enter(self, value: float) -> None:
        merge = (self, self._number) if self.field.nudging else None
        self._session.document.edit_network(self._number.step, lambda n: self._number.write(n, value), merge)

    def _drag(self, value: float) -> None:
        if self._session.gesture is self._slide:
            self._session.document.preview(on_network(lambda network: self._number.write(network, value)))
