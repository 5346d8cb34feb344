"""The "Generate data" dialog, with a preview that follows every setting."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QWidget

from ...core.data.dataset import Dataset
from ...core.data.generators import GENERATORS, make_data, makes_sequences, true_curve
from ...core.data.recipe import Recipe
from ...core.data.sequences import sequence_shape
from ...core.errors import BadInput, Progress
from ...core.geometry.plane import Box, span
from ...core.text import exact, parse_number, whole_number
from ..document.session import Session
from ..plots.plot import Plot
from ..plots.points import MAX_POINTS, Points, PointsLayer
from ..plots.true_curve import TrueCurveLayer
from ..widgets.basics import Choice, column, label, named, row
from ..widgets.formula_field import FormulaField
from ..widgets.theme import TEXT_SIZE, font
from .data_sets import current_recipe, remember, remembered
from .dialog import DataDialog, UsePlan, small_field
from .picture_preview import PicturePreview
from .plan import DataPlan
from .sequence_preview import SequencePreview

_NAME = Qt.ItemDataRole.UserRole


class GenerateDialog(DataDialog):
    def __init__(self, parent: QWidget, session: Session, use: UsePlan, name: str | None = None) -> None:
        """Open on the generator `name`, which is empty for a formula. None is the one that was last used."""
        super().__init__(parent, session, "Generate data", use)
        self.sets = named(QListWidget(), "Data set")
        self.sets.setFixedWidth(220)
        shown = current_recipe(session)
        last = shown.name if shown else session.preferences.get("generator", str, "moons")
        self._list_sets(last if name is None else name)
        self._recipes: dict[str, Recipe] = {}
        """The settings of each generator that was looked at in this dialog."""
        self.formula = FormulaField("Formula", placeholder="sin(x) * cos(2x), or x1 < x2")
        self.low, self.high = small_field("Lowest input", width=90), small_field("Highest input", width=90)
        self.count, self.noise, self.seed = (
            small_field(name, width=90) for name in ("Rows", "Noise", "Seed")
        )
        self.noise.setToolTip("From 0 to 1. For a formula that gives numbers, in the units of the target")
        self.steps = small_field("Steps", width=90)
        self.option, self._option_title = Choice("Setting", [], self.replan), label()
        self.option.setFixedWidth(90)
        form = self._form = QFormLayout(verticalSpacing=8)
        for title, field in (
            ("&Rows", self.count),
            ("N&oise", self.noise),
            ("&Seed", self.seed),
            ("&Lowest", self.low),
            ("&Highest", self.high),
            ("S&teps", self.steps),
        ):
            form.addRow(title, field)
            field.setPlaceholderText("0")
            field.textEdited.connect(self.replan)
        form.addRow(self._option_title, self.option)
        self.plot = Plot(session, "Preview")
        self.plot.setFixedWidth(390)
        self.plot.setMinimumHeight(300)
        self.plot.setEnabled(False)
        self.points = PointsLayer()
        self.curve = TrueCurveLayer()
        self.plot.layers = [self.curve, self.points]
        self.pictures = PicturePreview()
        self.pictures.setFixedWidth(390)
        self.pictures.hide()
        self.sequences = SequencePreview()
        self.sequences.setFixedWidth(390)
        self._show_settings()
        self.finish_layout(
            row(
                self.sets,
                column(self.formula, row(self.plot, self.pictures, self.sequences, form, spacing=12)),
                spacing=12,
            )
        )
        self.sets.setMinimumHeight(380)
        self.formula.changed.connect(self.replan)
        self.sets.currentItemChanged.connect(self._pick)
        self.accepted.connect(self._remember)
        (self.sets if self.name else self.formula).setFocus()
        self.formula.edit.selectAll()

    @property
    def name(self) -> str:
        return self.sets.currentItem().data(_NAME)

    def source(self) -> Callable[[Progress], Dataset]:
        count, seed = whole_number(self.count.text()), whole_number(self.seed.text())
        recipe = Recipe(
            self.name, rows=count, noise=parse_number(self.noise.text().strip() or "0"), seed=seed or 0
        )
        if not self.name:
            if self.formula.formula is None:
                typed = self.formula.edit.text().strip()
                raise BadInput(
                    "Correct the formula." if typed else "Type a formula. Its variables become the inputs."
                )
            low, high = (parse_number(field.text().strip() or "0") for field in (self.low, self.high))
            recipe = recipe.but(formula=self.formula.formula.text, span=(low, high))
        elif (option := GENERATORS[self.name].option) and self.option.currentData() != option.default:
            recipe = recipe.but(setting=self.option.currentData())
        if makes_sequences(self.name):
            recipe = recipe.but(steps=whole_number(self.steps.text()))
        self._recipes[self.name] = recipe
        return lambda _: make_data(recipe)

    def _remember(self) -> None:
        self.session.preferences.set("generator", self.name)
        remember(self.session, self._recipes[self.name])

    def show_plan(self, plan: DataPlan | None) -> None:
        self.points.points, self.curve.curve = None, true_curve(plan.data) if plan else None
        self.sequences.hide()  # two previews at once would widen the dialog
        self.pictures.show_data(plan.data if plan else None)
        shape = sequence_shape(plan.data if plan else None)
        self.steps.setPlaceholderText(str(shape.steps) if shape else "")
        self.plot.setVisible(not self.pictures.pictures and not shape)
        self.sequences.show_data(plan.data if plan else None)
        if plan and not self.count.text():
            self.count.setPlaceholderText(str(len(plan.data)))
        if plan and not self.plot.isHidden():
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
        else:
            self.plot.set_titles("", "")
        self.plot.redraw()

    def _list_sets(self, chosen: str) -> None:
        group = ""
        QListWidgetItem("Your own formula", self.sets).setData(_NAME, "")
        self.sets.setCurrentRow(0)
        for name, generator in GENERATORS.items():
            if generator.group != group:
                group = generator.group
                heading = QListWidgetItem(group, self.sets)
                heading.setFlags(Qt.ItemFlag.NoItemFlags)
                heading.setFont(font(TEXT_SIZE, True))
                heading.setForeground(self.palette().placeholderText())
            item = QListWidgetItem("   " + generator.title.removeprefix("Playground "), self.sets)
            item.setData(_NAME, name)
            if name == chosen:
                self.sets.setCurrentItem(item)

    def _pick(self) -> None:
        self._show_settings()
        self.replan()

    def _show_settings(self) -> None:
        recipe = self._recipes.get(self.name) or remembered(self.session, self.name)
        option = GENERATORS[self.name].option if self.name else None
        for field, value in ((self.count, recipe.rows), (self.noise, recipe.noise), (self.seed, recipe.seed)):
            field.setText((str(value) if isinstance(value, int) else exact(value)) if value else "")
        for field, value in zip((self.low, self.high), recipe.span, strict=True):
            field.setText(exact(value))
            self._form.setRowVisible(field, not self.name)
        self.steps.setText(str(recipe.steps or ""))
        self._form.setRowVisible(self.steps, makes_sequences(self.name))
        with QSignalBlocker(self.formula):
            self.formula.set_text(recipe.formula)
        self.formula.setVisible(not self.name)
        self._option_title.setText(option.name.capitalize() if option else "")
        self._option_title.setMinimumWidth(56)
        self.option.setVisible(bool(option))
        if option:
            self.option.setAccessibleName(option.name.capitalize())
            self.option.set_options((n, str(n)) for n in range(option.min_value, option.max_value + 1))
            self.option.show_value(recipe.setting or option.default)
