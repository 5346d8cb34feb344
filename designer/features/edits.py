"""What the ticks for features stand for in the open project, and the edits that they make."""

from functools import partial

from ...core import features
from ...core.formulas.typed import Formula
from ...core.project import Edit, Project
from ..canvas.viewport import Viewport
from ..document.large_edits import edit_large
from ..document.session import Session

DEGREES = range(1, 10)


def axes(session: Session) -> list[int]:
    """List the input nodes along the plot's axes, which are the ones that the ticks are about."""
    plane = session.live.plane
    return session.network.inputs[plane.axes].tolist() if plane else []


def usual(session: Session, key: str) -> tuple[str, Formula] | None:
    return features.usual_feature(key, tuple(session.network.names(axes(session))))


def has_feature(session: Session, key: str) -> bool:
    feature = usual(session, key) if session.network.structure.formulas else None
    return feature is not None and len(features.find_features(session.network, [feature[1]])) > 0


def is_connected(session: Session, node: int) -> bool:
    return bool((session.network.sources == node).any())


def edit_features(canvas: Viewport, label: str, edit: Edit) -> bool:
    """Make an edit as one undo step, and bring the features into view."""
    if done := edit_large(canvas.session, label, edit):
        canvas.reveal(canvas.session.network.structure.features)
    return done


def toggle_feature(canvas: Viewport, key: str) -> None:
    if (feature := usual(canvas.session, key)) is None:
        return
    name, formula = feature

    def remove(project: Project) -> Project:
        return features.without_features(project, features.find_features(project.network, [formula]))

    if has_feature(canvas.session, key):
        edit_features(canvas, "Remove feature", remove)
    else:
        edit_features(
            canvas, "Add feature", partial(features.with_features, formulas=[formula], names=[name])
        )


def toggle_input(canvas: Viewport, node: int) -> None:
    wanted = not is_connected(canvas.session, node)
    label = "Connect input" if wanted else "Disconnect input"
    edit_large(canvas.session, label, partial(features.with_input_used, node=node, used=wanted))


def set_degree(canvas: Viewport, degree: int) -> None:
    edit_features(canvas, "Change powers", partial(features.with_degree, degree=degree))
