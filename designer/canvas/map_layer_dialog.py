"""The dialog that makes a layer a convolution or a pooling, and changes its settings."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from ...core.errors import BadInput
from ...core.network.layer_specs import Convolution, Pooling, parameter_count, shape_after
from ...core.network.pictures import PictureShape
from ...core.text import counted
from ..widgets.basics import Choice, label, named, row
from ..widgets.dialogs import Dialog

_MEANINGS = {
    "filters": "Each makes one feature map",
    "size": "The side of the patch that a neuron reads",
    "stride": "How far one patch is from the next",
    "padding": "Empty cells around the edge",
}
_LARGEST = 999


class MapLayerDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        reads: PictureShape,
        spec: Convolution | Pooling,
        apply: Callable[[Convolution | Pooling], object],
    ) -> None:
        super().__init__(parent, "Convolution" if isinstance(spec, Convolution) else "Pooling", "Apply")
        self._reads, self._spec, self._fields, form = reads, spec, {}, QFormLayout()
        if isinstance(spec, Pooling):
            kind = Choice(
                "Take", [("max", "The largest value"), ("mean", "The mean")], partial(self._set, "kind")
            )
            kind.show_value(spec.kind)
            form.addRow("Take", kind)
        for name, meaning in _MEANINGS.items():
            if hasattr(spec, name):
                field = named(QSpinBox(minimum=int(name != "padding"), maximum=_LARGEST), name.title())
                field.valueChanged.connect(partial(self._set, name))
                self._fields[name] = field
                form.addRow(name.title(), row(field, label(meaning, "muted"), None))
        self.outcome = label(wrap=True)
        self.outcome.setMinimumHeight(40)
        self.set_body(form, self.outcome)
        self.accepted.connect(lambda: apply(self._spec))
        self._show()

    def _set(self, name: str, value: object) -> None:
        self._spec = replace(self._spec, **{name: value})
        self._show()

    def _show(self) -> None:
        spec = self._spec
        for name, field in self._fields.items():
            # A pooling's stride follows its size until it is set. An imported layer may have two sides.
            value = spec.size if getattr(spec, name) is None else getattr(spec, name)
            if (shown := value if isinstance(value, int) else value[-1]) != field.value():
                with QSignalBlocker(field):
                    field.setValue(shown)
        try:
            shape, learnt = shape_after(self._reads, spec), parameter_count(self._reads, spec)
        except BadInput as error:
            self.outcome.setText(str(error))
            self.ok.setEnabled(False)
            return
        maps = f"{counted(shape.channels, 'map')} of {shape.height}×{shape.width}"
        self.outcome.setText(f"It reads {self._reads} and gives {maps}, with {counted(learnt, 'parameter')}.")
        self.ok.setEnabled(True)
