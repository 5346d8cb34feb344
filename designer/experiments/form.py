"""The controls that say what to vary, and over how many seeds and folds."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLineEdit

from ...core.errors import BadInput
from ...core.experiment import Sweep
from ...core.experiments.suggestions import suggestion
from ...core.experiments.variables import NAMES, check_sweep, key_of, title_of, vary
from ...core.text import whole_number
from ..document.session import Session
from ..widgets.basics import RIGHT, Choice, label, named, tip

_HOW_TO_TYPE = (
    "A list such as 2; 3; 4, or a range such as 1..8, 10..100 by 10 or 1..64 x2. 8,8 is two layers."
)


class SweepForm:
    def __init__(self, session: Session) -> None:
        self._session = session
        options = [("", "nothing"), *((name, title_of(name)) for name in NAMES)]
        orders = list(enumerate(("First", "Second")))
        self.names = [
            Choice(f"{order} thing to vary", options, partial(self._suggest, n)) for n, order in orders
        ]
        self.values = [named(QLineEdit(), f"{order} values") for _, order in orders]
        self.seeds, self.folds = (named(QLineEdit(alignment=RIGHT), name) for name in ("Seeds", "Folds"))
        for field in self.values:
            field.setToolTip(tip(_HOW_TO_TYPE))
        self.seeds.setToolTip(tip("How many times to train each combination, each from other random weights"))
        self.folds.setToolTip(tip("Cut the training rows into this many parts, and validate on each in turn"))
        self.seeds.setPlaceholderText("1")
        self.folds.setPlaceholderText("no")
        self.folds.textEdited.connect(self._follow_folds)
        for field in (self.seeds, self.folds):
            field.setFixedWidth(56)
        for choice in self.names:
            choice.setFixedWidth(150)
        self._suggested, self._start = ["", ""], Sweep().start
        self.layout = QGridLayout()
        self.layout.setSpacing(6)
        self.layout.setColumnStretch(2, 1)
        lines = ("Vary", "Seeds", self.seeds), ("and", "Folds", self.folds)
        for line, (opening, title, count) in enumerate(lines):
            words = [label(text, "muted") for text in (opening, f"  {title}")]
            for place, part in enumerate((words[0], self.names[line], self.values[line], words[1], count)):
                self.layout.addWidget(part, line, place)

    @property
    def fields(self) -> list[QLineEdit]:
        return [*self.values, self.seeds, self.folds]

    def show(self, sweep: Sweep | None) -> None:
        """Fill the controls from a sweep. Without one, suggest a first experiment."""
        varied = sweep.varied if sweep else ()
        for place, choice in enumerate(self.names):
            name = key_of(varied[place].name) if place < len(varied) else "" if sweep or place else "hidden"
            choice.show_value(name)
            self._suggest(place, name)
            if place < len(varied):
                self.values[place].setText("; ".join(varied[place].values))
                self.values[place].setCursorPosition(0)
        samples = self._session.live.samples
        usual_seeds = 100 if samples is None or len(samples) <= 16 else 5 if samples.test.any() else 20
        self.seeds.setText(str(sweep.seeds if sweep else usual_seeds))
        self.folds.setText(str(sweep.folds) if sweep and sweep.folds else "")
        self._start = (sweep or Sweep()).start

    def _suggest(self, place: int, name: str) -> None:
        session, folds = self._session, self.folds.text().strip()
        count = int(folds) if folds.isdecimal() and 1 < int(folds[:9]) < 10**8 else 0
        text = suggestion(name, session.project, session.live.samples, count) if name else ""
        self._suggested[place] = text
        self.values[place].setText(text)
        self.values[place].setCursorPosition(0)
        self.values[place].setVisible(bool(name))

    def _follow_folds(self) -> None:
        """Suggest again where the user has kept the suggestion, since folds leave a run fewer rows."""
        for place, choice in enumerate(self.names):
            if self.values[place].text() == self._suggested[place]:
                self._suggest(place, choice.currentData())

    def sweep(self) -> Sweep:
        """Read the controls, or put the cursor in the one that is wrong and raise `BadInput`."""
        varied, counts = [], []
        for field, choice in zip(self.fields, [*self.names, None, None], strict=True):
            try:
                if choice is None:
                    counts.append(whole_number(field.text()))
                elif choice.currentData():
                    varied.append(vary(choice.currentData(), field.text()))
            except BadInput:
                field.setFocus()
                raise
        sweep = Sweep(tuple(varied), 1 if counts[0] is None else counts[0], counts[1] or 0, self._start)
        check_sweep(sweep)
        return sweep
