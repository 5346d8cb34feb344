"""What the inspector's pages are made of."""

from collections.abc import Callable
from functools import partial

import msgspec
from PySide6.QtWidgets import QLayout, QMenu, QWidget

from ...core.arrays import Ints, indices
from ...core.formulas.printing import as_text
from ...core.network import edits
from ..document.large_edits import rewire
from ..document.own_activations import NEW_FORMULA, edit_activation, new_activation
from ..document.session import Session
from ..document.shared_edits import pick_activation
from ..widgets.basics import Choice, ElidedLabel, label, link, menu_button, offer, row, set_tab_order
from ..widgets.fields import NumberField
from . import rows
from .rows import NAME_WIDTH, Number, NumberRow

_ROWS_PER_PAGE = 10


def on_page(edges: Ints, first: int) -> tuple[int, list[int]]:
    first = first if first < len(edges) else 0
    return first, edges[first : first + _ROWS_PER_PAGE].tolist()


class Page(QWidget):
    """Built for one selection of one wiring. After that, only its numbers change."""

    def __init__(self, session: Session, title: str) -> None:
        super().__init__()
        self.session, self.title = session, title
        self.numbers: list[NumberRow] = []
        self._followers: list[Callable[[], object]] = []

    def follow(self, show: Callable[[], object]) -> None:
        """Call `show` whenever the page shows its values."""
        self._followers.append(show)

    def show_numbers(self) -> None:
        largest = max((number.size_of_value for number in self.numbers), default=0)
        for number in self.numbers:
            number.show_values(largest)

    def show_values(self) -> None:
        self.show_numbers()
        for follow in self._followers:
            follow()

    def order_controls(self) -> None:
        """Make Tab go from one number to the next, and only then through their locks."""
        set_tab_order([*(each.field for each in self.numbers), *(each.lock for each in self.numbers)])

    def number(self, number: Number) -> NumberRow:
        self.numbers.append(NumberRow(self.session, number))
        return self.numbers[-1]

    def named(self, name: str, *parts: QWidget | None) -> QLayout:
        title = label(name, "muted")
        title.setFixedWidth(NAME_WIDTH)
        return row(title, *parts, spacing=6)

    def change(self, step: str, nodes: Ints, **fields: object) -> None:
        rewire(self.session, step, lambda network: edits.change_nodes(network, nodes, **fields))

    def field(self, name: str, value: float | None, entered: Callable[[float], object]) -> NumberField:
        """Make a field for a value that stays the same while the page lasts."""
        field = NumberField(name)
        field.entered.connect(entered)
        self._followers.append(partial(field.show_value, value))
        return field

    def activation(self, neurons: Ints) -> QLayout:
        nodes = [self.session.network.nodes[index] for index in neurons]
        table = self.session.network.structure.activation_table
        outputs_only = all(node.kind == "output" for node in nodes)
        options = [
            (a.name, f"{a.title}: {as_text(a.formula)}")
            for a in table.values()
            if outputs_only or a.name != "softmax"
        ]
        used = {node.activation for node in nodes}
        shared = used.pop() if len(used) == 1 else None

        def pick(name: str) -> None:
            if name:
                pick_activation(self.session, neurons, name)
            else:
                choice.show_value(shared)
                new_activation(self, self.session, neurons.copy())

        choice = Choice("Activation", [*options, ("", NEW_FORMULA)], pick)
        choice.setPlaceholderText("Mixed")
        self._followers.append(partial(choice.show_value, shared))
        if shared is None or not table[shared].is_own:
            return self.named("Activation", choice)
        return self.named(
            "Activation", choice, link("Edit", partial(edit_activation, self, self.session, shared))
        )

    def neuron_options(self, neurons: Ints) -> list[QWidget]:
        structure = self.session.network.structure
        present = sorted({structure.combines[neuron] for neuron in neurons.tolist()})

        def fill(menu: QMenu) -> None:
            for name, text in (("sum", "Sum"), ("product", "Product"), ("max", "Largest")):
                change = partial(self.change, "Change combining", neurons, combine=name)
                offer(menu, f"{text} of its terms", change, present == [name])

        combine = menu_button(f"Terms: {present[0] if len(present) == 1 else 'mixed'}", fill)
        combine.setAccessibleName("How the terms combine")
        if structure.has_own_bias[neurons].all():
            remove = partial(self.change, "Remove bias", neurons, bias=None, bias_locked=False)
            return [combine, link("Remove bias", remove)]
        add = partial(self.session.document.edit_network, "Add bias", lambda n: edits.give_biases(n, neurons))
        return [combine, link("Add own bias", add, "A bias as the neuron's own number, with no node")]

    def scaling(self, node: int) -> list[QLayout]:
        """Make the row for a scaled input or output."""
        scaling = self.session.network.nodes[node].scaling
        if scaling is None:
            return []
        nodes, parts = indices([node]), []

        def set_part(name: str, value: float) -> None:
            self.change("Set scaling", nodes, scaling=msgspec.structs.replace(scaling, **{name: value}))

        for name in ("offset", "scale"):
            field = self.field(name.title(), getattr(scaling, name), partial(set_part, name))
            parts += [label(name, "muted"), field]
        remove = link("Remove", partial(self.change, "Remove scaling", nodes, scaling=None))
        return [self.named("Scaling", *parts, remove)]

    def fill(self, node: int) -> list[QLayout]:
        """Make the row that shows and sets the value that an input takes when its cell is missing."""
        fill, nodes = self.session.network.nodes[node].fill, indices([node])
        if fill is None and not self.session.live.has_data_set:
            return []
        field = self.field("Fill", fill, lambda value: self.change("Set fill", nodes, fill=value))
        field.setPlaceholderText("none: such rows are skipped")
        remove = link("No fill", partial(self.change, "Remove fill", nodes, fill=None))
        remove.setEnabled(fill is not None)
        return [self.named("If missing", field, remove)]

    def data_column(self, node: int) -> list[QLayout]:
        """Make the row that shows and sets the column of an input or output."""
        data, bound = self.session.project.data, self.session.network.nodes[node]
        if data is None or data.truth_table or bound.kind == "hidden":
            return []
        if bound.category is not None:
            categories = ", ".join([bound.category, *bound.rare[:100]])
            return [self.named("Column", ElidedLabel(f"{bound.column} = {categories}"))]
        if bound.pixel and bound.column:
            return [self.named("Column", ElidedLabel(bound.column))]
        names = [(column.name, column.name) for column in data.columns if column.labels is None]
        choice = Choice(
            "Column",
            names,
            lambda name: self.change("Choose column", indices([node]), column=name, fill=None),
        )
        choice.setPlaceholderText("None")
        self._followers.append(partial(choice.show_value, bound.column))
        return [self.named("Column", choice)]

    def paged(
        self, edges: Ints, name: Callable[[int], str], first: int, turn: Callable[[int], object]
    ) -> list[QWidget | QLayout]:
        """Make a row for each of `edges` from `first`, and links to the others when there are many."""
        first, shown = on_page(edges, first)
        parts: list[QWidget | QLayout] = [
            self.number(rows.weight(name(edge), indices([edge]))) for edge in shown
        ]
        if len(edges) > _ROWS_PER_PAGE:
            back = link("Previous", partial(turn, first - _ROWS_PER_PAGE))
            on = link("Next", partial(turn, first + _ROWS_PER_PAGE))
            back.setEnabled(first > 0)
            on.setEnabled(first + _ROWS_PER_PAGE < len(edges))
            place = label(f"{first + 1:,} to {first + len(shown):,} of {len(edges):,}", "muted")
            parts.append(row(place, None, back, on))
        return parts
