"""Which layers are folded, and the drawing that follows from that."""

from collections.abc import Iterable

from ...core.geometry.drawing import Drawing
from ...core.geometry.folding import can_fold, fold_layers, opens_folded
from .changes import Change
from .document import Document
from .live import Memo


class Folds:
    """View state: changing it is no undo step, and leaves the file clean."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._memo = Memo()
        self._structure = document.network.structure
        self._usual = False
        """Whether a layer is folded when the user has not chosen."""
        self._chosen: dict[int, bool] = {}
        """By the id of a layer's first node, which outlasts edits of other layers."""
        document.changed.connect(self._follow)

    def _follow(self, change: Change) -> None:
        if Change.STRUCTURE not in change:
            return
        old, self._structure = self._structure, self._document.network.structure
        kept = self._structure.index_of
        is_new = Change.OPENED in change or not any(node in kept for node in old.ids.tolist())
        self._chosen = {} if is_new else {node: on for node, on in self._chosen.items() if node in kept}
        # Adding one node or edge by hand must not fold the drawing away under the pointer.
        if is_new or (abs(self._structure.size - old.size) > 1 and not self._chosen):
            self._usual = opens_folded(self._document.network)

    def _key(self, layer: int) -> int:
        structure = self._document.network.structure
        return int(structure.ids[structure.layers[layer][0]])

    @property
    def layers(self) -> list[int]:
        """The numbers of the layers that are folded."""
        network = self._document.network

        def find() -> list[int]:
            count = (
                len(network.structure.layers) if (self._usual or self._chosen) and can_fold(network) else 0
            )
            return [layer for layer in range(count) if self._chosen.get(self._key(layer), self._usual)]

        return self._memo("layers", (network.structure, self._chosen, self._usual), find)

    @property
    def drawing(self) -> Drawing:
        network, layers = self._document.network, self.layers
        inputs = layers, None if layers else network.positions, network.structure
        return self._memo("drawing", inputs, lambda: fold_layers(network, layers))

    def fold(self, layers: Iterable[int], folded: bool) -> None:
        self._chosen = self._chosen | dict.fromkeys(map(self._key, layers), folded)
        self._document.announce(Change.LAYOUT)

    def fold_all(self, folded: bool) -> None:
        self._usual, network = folded, self._document.network
        self.fold(range(len(network.structure.layers) * can_fold(network)), folded)

    def toggle(self, layer: int) -> None:
        self.fold([layer], layer not in self.layers)
