"""The "Generate data" dialog, with a preview that follows every setting."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QWidget

from ...core.compute.plane import Box, span
from ...core.data.dataset import Dataset
from ...core.data.generators import GENERATORS, generate
from ...core.errors import Progress
from ...core.text import parse_number, whole_number
from ..document.session import Session
from ..plots.plot import Plot
from ..plots.points import MAX_POINTS, Points, PointsLayer
from ..widgets.basics import Choice, label, named, row
from ..widgets.theme import TEXT_SIZE, font
from .dialog import DataDialog, Use, small_field
from .plan import Plan

_NAME = Qt.ItemDataRole.UserRole


class GenerateDialog(DataDialog):
    def __init__(self, parent: QWidget, session: Session, use: Use) -> None:
        super().__init__(parent, session, "Generate data", use)
        self.sets = named(QListWidget(), "Data set")
        self.sets.setFixedWidth(220)
        self._list_sets(session.preferences.get("generator", str, "moons"))
        self.count, self.noise, self.seed = (
            small_field(name, width=90) for name in ("Rows", "Noise", "Seed")
        )
        self.noise.setToolTip("From 0 to 1")
        self.option, self._option_title = Choice("Setting", [], self.replan), label()
        self.option.setFixedWidth(90)
        form = QFormLayout(verticalSpacing=8)
        for title, field in (("&Rows", self.count), ("N&oise", self.noise), ("&Seed", self.seed)):
            form.addRow(title, field)
            field.setPlaceholderText("0")
            field.textEdited.connect(self.replan)
        form.addRow(self._option_title, self.option)
        self.plot = Plot(session, "Preview")
        self.plot.setFixedWidth(390)
        self.plot.setMinimumHeight(366)
        self.plot.setEnabled(False)
        self.points = PointsLayer()
        self.plot.layers = [self.points]
        self._show_settings()
        self.finish_layout(row(self.sets, self.plot, form, spacing=12))
        self.sets.currentItemChanged.connect(self._pick)
        self.accepted.connect(lambda: session.preferences.set("generator", self.name))
        self.sets.setFocus()

    @property
    def name(self) -> str:
        return self.sets.currentItem().data(_NAME)

    def source(self) -> Callable[[Progress], Dataset]:
        name, option = self.name, GENERATORS[self.name].option
        count, seed = whole_number(self.count.text()), whole_number(self.seed.text())
        noise = parse_number(self.noise.text().strip() or "0")
        own = {option.name: self.option.currentData()} if option else {}
        return lambda _: generate(name, count, noise, seed or 0, **own)

    def show_plan(self, plan: Plan | None) -> None:
        self.points.points = None
        if plan:
            data = plan.data
            rows = np.arange(len(data))
            rows = rows if len(data) <= MAX_POINTS else np.random.default_rng(0).choice(rows, MAX_POINTS)
            (across, up), target = data.columns[:2], data.columns[-1]
            spots, values = np.column_stack([across.values[rows], up.values[rows]]), target.values[rows]
            classes = np.unique(values, return_inverse=True)[1] if target.holds_classes else None
            levels = 2 * (values - values.min()) / (np.ptp(values) or 1) - 1
            test = np.zeros(len(rows), bool)
            self.points.points = Points(spots, spots, rows, classes, levels, test, len(data))
            self.plot.set_titles(across.name, up.name)
            self.plot.show_box(Box(*span(spots[:, 0]), *span(spots[:, 1])))
            if not self.count.text():
                self.count.setPlaceholderText(str(len(data)))
        self.plot.redraw()

    def _list_sets(self, chosen: str) -> None:
        group = ""
        for name, generator in GENERATORS.items():
            if generator.group != group:
                group = generator.group
                heading = QListWidgetItem(group, self.sets)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFont(font(TEXT_SIZE, True))
                heading.setForeground(self.palette().placeholderText())
            item = QListWidgetItem("   " + generator.title.removeprefix("Playground "), self.sets)
            item.setData(_NAME, name)
            if name == chosen or self.sets.currentRow() < 0:
                self.sets.setCurrentItem(item)

    def _pick(self) -> None:
        self._show_settings()
        self.replan()

    def _show_settings(self) -> None:
        option = GENERATORS[self.name].option
        self._option_title.setText(option.name.capitalize() if option else "")
        self._option_title.setMinimumWidth(56)
        self.option.setVisible(bool(option))
        if option:
            self.option.setAccessibleName(option.name.capitalize())
            self.option.set_options((n, str(n)) for n in range(option.min_value, option.max_value + 1))
            self.option.show_value(option.default)
