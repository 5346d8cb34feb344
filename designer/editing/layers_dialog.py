"""The "Add layers" dialog."""

from collections.abc import Callable
from random import randrange

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from ...core.errors import BadInput
from ...core.network import Network
from ...core.network.layer_edits import extend, layer_activation
from ...core.network.layer_specs import LayerSpec, layer_shapes, parse_layers
from ...core.network.layers import check_sizes, layered_parameters, parse_sizes, pyramid_size
from ...core.network.map_layers import hidden_specs
from ...core.network.pictures import picture_shape
from ...core.text import counted
from ..document.own_activations import ActivationChoice
from ..document.session import Session
from ..widgets.basics import label, link, row, set_role
from ..widgets.dialogs import Dialog


class LayersDialog(Dialog):
    """New layers go before the outputs. Inputs and outputs are asked for only where there are none."""

    def __init__(
        self, parent: QWidget, session: Session, add: Callable[[Callable[[Network], Network]], object]
    ) -> None:
        super().__init__(parent, "Add layers", "Add")
        self._old = old = [len(layer) for layer in session.network.structure.layers]
        self._old_hidden, self._picture = hidden_specs(session.network), picture_shape(session.network)
        self.inputs, self.hidden, self.outputs = (QLineEdit(str(n)) for n in (old[0] or 2, 4, old[-1] or 1))
        self.hidden.setPlaceholderText("None")
        self.hidden.setToolTip(
            "One size for each hidden layer, such as 8, 8.\n"
            "conv:4:3 is a convolution with 4 filters of size 3. pool:2 and mean:2 are poolings of size 2."
        )
        self.activation = ActivationChoice(
            "Hidden activation", session, layer_activation(session.network), False
        )
        self.output_activation = ActivationChoice("Output activation", session, "sigmoid", True)
        self.biases = QCheckBox("Give each neuron a bias")
        self.biases.setChecked(True)
        self.shortcuts = QCheckBox("Add &shortcuts around the new layers")
        self.shortcuts.setToolTip("The layer before each new one also feeds the outputs directly")
        self._suggested = 1
        self.suggestion = link(
            "", lambda: self.hidden.setText(str(self._suggested)), "A rule of thumb for one hidden layer"
        )
        self.count = label(wrap=True)

        form = QFormLayout(verticalSpacing=8)
        form.addRow("&Inputs", self.inputs)
        form.addRow("&Hidden sizes", self.hidden)
        form.addRow("", row(self.suggestion, None))
        form.addRow("&Outputs", self.outputs)
        form.addRow("Hidden &activation", self.activation)
        form.addRow("Output a&ctivation", self.output_activation)
        form.addRow("", self.biases)
        form.addRow("", self.shortcuts)
        form.setRowVisible(self.inputs, not old[0])
        for field in (self.outputs, self.output_activation):
            form.setRowVisible(field, not old[-1])
        self.set_body(form, self.count, None)
        self.setMinimumWidth(420)
        for field in (self.inputs, self.hidden, self.outputs):
            field.textChanged.connect(self._recount)
        for box in (self.biases, self.shortcuts):
            box.toggled.connect(self._recount)
        self.accepted.connect(lambda: add(self._edit()))
        first = self.hidden if old[0] else self.inputs
        first.setFocus()
        first.selectAll()
        self._recount()

    def _sizes(self) -> tuple[int, *tuple[LayerSpec, ...], int]:
        inputs, outputs = parse_sizes(self.inputs.text()), parse_sizes(self.outputs.text())
        if len(inputs) != 1 or len(outputs) != 1:
            raise BadInput("Give one number of inputs and one of outputs.")
        sizes = inputs[0], *parse_layers(self.hidden.text()), outputs[0]
        if len(sizes) == 2 and self._old[0] and self._old[-1]:
            raise BadInput("Give the size of each new layer, such as 8, 8.")
        check_sizes([self._picture or sizes[0], *self._old_hidden, *sizes[1:]])
        return sizes

    def _edit(self) -> Callable[[Network], Network]:
        activations = self.activation.currentData(), self.output_activation.currentData()
        choices = randrange(2**32), self.biases.isChecked(), self.shortcuts.isChecked()
        sizes = self._sizes()
        return lambda network: extend(network, sizes, activations, *choices)

    def _describe(self, sizes: tuple[int, *tuple[LayerSpec, ...], int]) -> str:
        shape = "-".join(map(str, [sizes[0], *self._old_hidden, *sizes[1:]]))
        if any(self._old):
            return f"The network becomes {shape}."
        steps = zip(layer_shapes(sizes[0], sizes[1:]), sizes[1:-1], strict=False)
        around = sum(before.size for before, layer in steps if isinstance(layer, int))
        shortcuts = around * sizes[-1] * self.shortcuts.isChecked()
        total = layered_parameters(sizes, self.biases.isChecked()) + shortcuts
        return f"{shape} has {counted(total, 'parameter')}."

    def _recount(self) -> None:
        try:
            sizes = self._sizes()
        except BadInput as error:
            text, valid = str(error), False
        else:
            text, valid = self._describe(sizes), True
            self._suggested = pyramid_size(sizes[0], sizes[-1])
            self.suggestion.setText(f"Use √({sizes[0]} × {sizes[-1]}) ≈ {self._suggested}")
        self.count.setText(text)
        set_role(self.count, "strong" if valid else "warning")
        self.ok.setEnabled(valid)
