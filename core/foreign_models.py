"""Models in other programs' own formats: what each file is, and the line that exports it to ONNX."""

from pathlib import PurePath

from .errors import BadInput

_FROM_KERAS = "keras.saving.load_model({source}).export({target}, format='onnx')"
_FROM_TORCH = "torch.onnx.export(model.eval(), (example_input,), {target})"
_KERAS_OR_HDF5 = "an HDF5 file, which most likely holds a Keras model", "Run this in Python", _FROM_KERAS
_PYTORCH = "a PyTorch file", "Load your model in Python, and run this", _FROM_TORCH
_KINDS = {
    ".keras": ("a Keras model", "Run this in Python", _FROM_KERAS),
    ".h5": _KERAS_OR_HDF5,
    ".hdf5": _KERAS_OR_HDF5,
    ".pt": _PYTORCH,
    ".pth": _PYTORCH,
    ".safetensors": (
        "a Safetensors file, which holds a model's weights without its layers",
        "Build the model in PyTorch, and run this",
        "safetensors.torch.load_model(model, {source}); " + _FROM_TORCH,
    ),
}
SUFFIXES = tuple(_KINDS)


class ForeignModel(BadInput):
    def __init__(self, explanation: str, line: str) -> None:
        super().__init__(f"{explanation}:\n{line}")
        self.line = line
        """The Python that writes the model as ONNX."""


def is_foreign_model(path: PurePath) -> bool:
    return path.suffix.lower() in _KINDS


def refuse_foreign_model(path: PurePath) -> None:
    """Raise `ForeignModel` for a file that is named like one. It is never opened: loading some runs code."""
    if kind := _KINDS.get(path.suffix.lower()):
        what, how, line = kind
        raise ForeignModel(
            f"It is {what}. Neurodraft opens models in the ONNX format. {how}",
            line.format(source=repr(path.name), target=repr(path.with_suffix(".onnx").name)),
        )
