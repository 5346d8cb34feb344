"""The optimizer for learning how training works. Adam trains better, but its formula is no first example."""

from ..project import Project
from .defaults import default_optimizer


def plain_descent(project: Project) -> Project:
    """Name plain gradient descent, unless an optimizer is named or only the perceptron rule can learn."""
    if project.training.optimizer or default_optimizer(project.network) == "perceptron":
        return project
    return project.with_settings(optimizer="sgd")
