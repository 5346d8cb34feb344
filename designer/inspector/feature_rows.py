"""The inspector's rows for a feature: its formula, and its value at the probe."""

from functools import partial

import numpy as np

from ...core.errors import BadInput
from ...core.features import with_formula
from ...core.text import short
from ..document.large_edits import compute_waiting, edit_large
from ..document.session import Session
from ..widgets.formula_field import FormulaField


def value_text(session: Session, feature: int) -> str:
    value = float(session.live.values[feature])
    return short(value, 6) if np.isfinite(value) else "Not a finite number for these inputs"


def formula_field(session: Session, feature: int) -> FormulaField:
    """Make the field that changes a feature's formula on Enter, or when the focus leaves it."""
    network = session.network
    node, field = network.nodes[feature], FormulaField("Formula", network.names(network.inputs))
    field.set_text(node.formula or "")

    def apply() -> None:
        project = session.project
        if project.network.structure is not network.structure:  # this page is about to be replaced
            return
        if field.formula is None or field.formula.text == node.formula:
            return
        change = partial(with_formula, feature=feature, formula=field.formula)
        try:
            compute_waiting(session, "Change formula", project, partial(change, project))
        except BadInput as error:
            field.show_problem(str(error))
        else:
            edit_large(session, "Change formula", change)

    field.edit.editingFinished.connect(apply)
    return field
