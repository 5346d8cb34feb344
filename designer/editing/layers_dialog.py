"""The "Add layers" dialog."""

from collections.abc import Callable
from random import randrange

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from ...core.activations import ACTIVATIONS
from ...core.errors import BadInput
from ...core.network import Network
from ...core.network.layers import check_sizes, layered, layered_parameters, parse_sizes, pyramid_size
from ...core.text import counted
from ..widgets.basics import Choice, label, link, row, set_role
from ..widgets.dialogs import Dialog


class LayersDialog(Dialog):
    def __init__(self, parent: QWidget, add: Callable[[Network], object]) -> None:
        super().__init__(parent, "Add layers", "Add")
        self.inputs, self.hidden, self.outputs = QLineEdit("2"), QLineEdit("4"), QLineEdit("1")
        self.hidden.setPlaceholderText("None")
        self.hidden.setToolTip("One size for each hidden layer, such as 8, 8")
        options = [(each.name, each.title) for each in ACTIVATIONS.values()]
        self.activation = Choice(
            "Hidden activation", [option for option in options if option[0] != "softmax"]
        )
        self.output_activation = Choice("Output activation", options)
        self.activation.show_value("tanh")
        self.output_activation.show_value("sigmoid")
        self.biases = QCheckBox("Give each neuron a bias")
        self.biases.setChecked(True)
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
        self.set_body(form, self.count, None)
        self.setMinimumWidth(420)
        for field in (self.inputs, self.hidden, self.outputs):
            field.textChanged.connect(self._recount)
        self.biases.toggled.connect(self._recount)
        self.accepted.connect(lambda: add(self._network()))
        self.inputs.selectAll()
        self._recount()

    def _sizes(self) -> list[int]:
        inputs, outputs = parse_sizes(self.inputs.text()), parse_sizes(self.outputs.text())
        if len(inputs) != 1 or len(outputs) != 1:
            raise BadInput("Give one number of inputs and one of outputs.")
        sizes = inputs + parse_sizes(self.hidden.text()) + outputs
        check_sizes(sizes)
        return sizes

    def _network(self) -> Network:
        activations = self.activation.currentData(), self.output_activation.currentData()
        return layered(self._sizes(), *activations, seed=randrange(2**32), biases=self.biases.isChecked())

    def _recount(self) -> None:
        try:
            sizes = self._sizes()
        except BadInput as error:
            text, valid = str(error), False
        else:
            parameters = counted(layered_parameters(sizes, self.biases.isChecked()), "parameter")
            text, valid = f"{'-'.join(map(str, sizes))} has {parameters}.", True
            self._suggested = pyramid_size(sizes[0], sizes[-1])
            self.suggestion.setText(f"Use √({sizes[0]} × {sizes[-1]}) ≈ {self._suggested}")
        self.count.setText(text)
        set_role(self.count, "strong" if valid else "warning")
        self.ok.setEnabled(valid)
