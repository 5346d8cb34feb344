"""The steps for one weight or bias: its gradient, and its update."""

import numpy as np

from ...arrays import Ints
from ...formulas.optimizers import OPTIMIZERS
from ...network.sharing import count_sharers, label_of
from ...text import short
from .backward_steps import BackwardSteps
from .forward_steps import ForwardSteps
from .notation import Line, Quantity, Step, combined, defining, filled, in_full, label_number, quantity
from .update import Update


class UpdateSteps:
    """A parameter is given by its place in the `Update`."""

    def __init__(self, forward: ForwardSteps, backward: BackwardSteps, update: Update) -> None:
        self._forward, self._backward, self._update = forward, backward, update
        self._network, self._named, self._edges = update.network, forward.named, len(update.network.weights)

    def _own_symbol(self, parameter: int) -> str:
        node = parameter - self._edges
        return f"b[{node}]" if node >= 0 else self._forward.weight_of(parameter).symbols.text

    def symbol(self, parameter: int) -> str:
        if not label_of(self._network, parameter):
            return self._own_symbol(parameter)
        return f"{'w' if parameter < self._edges else 'b'}[{label_number(self._network, parameter)}]"

    def _uses(self, parameter: int) -> Ints:
        """List the edges or neurons that have this weight or bias."""
        owners = self._network.structure.owners
        return (
            np.flatnonzero(owners == owners[parameter])
            if label_of(self._network, parameter)
            else np.array([parameter])
        )

    def _step(self, what: str, parameter: int, lines: list[Line], note: str = "") -> Step:
        if not label_of(self._network, parameter):
            return self._own_step(what, parameter, lines, note)
        name, uses = f"⟨{label_number(self._network, parameter)}⟩", self._uses(parameter)
        if parameter < self._edges:
            return Step(f"{what} of the shared weight {name}", lines, edges=uses.tolist(), note=note)
        return Step(f"{what} of the shared bias {name}", lines, (uses - self._edges).tolist(), note=note)

    def _own_step(self, what: str, parameter: int, lines: list[Line], note: str = "") -> Step:
        network, node = self._network, parameter - self._edges
        if node >= 0:
            return Step(f"{what} of the bias of ⟨{node}⟩", lines, [node], note=note)
        ends = f"⟨{self._forward.sources[parameter]}⟩ to ⟨{network.targets[parameter]}⟩"
        return Step(f"{what} of the weight from {ends}", lines, edges=[parameter], note=note)

    def _penalties(self, parameter: int) -> list[str]:
        """List the L1 and L2 terms of its gradient."""
        settings = self._update.settings
        terms = ["l2 × w"] * bool(settings.l2) + ["l1 × sign(w)"] * bool(settings.l1)
        return terms if self._update.penalized[parameter] else []

    def _variables(self, parameter: int) -> dict[str, Quantity]:
        update, settings, symbol = self._update, self._update.settings, self.symbol(parameter)
        numbers = {"rate": settings.rate, "momentum": settings.momentum, "l1": settings.l1, "l2": settings.l2}
        symbols, is_plain = {"l1": "λ₁", "l2": "λ₂"}, not (update.batch or self._penalties(parameter))
        return {
            **{name: quantity(symbols.get(name, name), x, in_full(x)) for name, x in numbers.items()},
            **({"rate": self._small("rate", update.rate)} if update.rate != settings.rate else {}),
            "w": self._named(symbol, update.before[parameter]),
            "g": self._named(f"∂L/∂{symbol}" if is_plain else "g", update.full_gradients[parameter]),
        }

    def _own_gradient(self, parameter: int) -> Quantity:
        return self._named(f"∂L/∂{self._own_symbol(parameter)}", self._update.gradients[parameter])

    def gradient(self, parameter: int) -> Step:
        gradient = self._own_gradient(parameter)
        if parameter >= self._edges:
            lines = [defining(gradient, self._backward.delta_of(parameter - self._edges))]
        else:
            source = self._forward.passed_on(int(self._forward.sources[parameter]))
            lines = self._backward.other_terms(parameter)
            lines.append(defining(gradient, self._backward.through(parameter, source)))
        if label_of(self._network, parameter):
            note = f"This is one term of the gradient of ⟨{label_number(self._network, parameter)}⟩."
            return self._own_step("Gradient", parameter, lines, note)
        return self._step("Gradient", parameter, lines + self._in_full(parameter, gradient))

    def shared_gradient(self, parameter: int) -> Step:
        uses = self._uses(parameter)
        gradient = self._named(f"∂L/∂{self.symbol(parameter)}", self._update.gradients[uses].sum())
        lines = [defining(gradient, combined(uses.tolist(), self._own_gradient))]
        holders = count_sharers(self._network, parameter)
        note = f"{holders} have this one number, so their gradients add up."
        return self._step("Gradient", parameter, lines + self._in_full(parameter, gradient), note)

    def _in_full(self, parameter: int, gradient: Quantity) -> list[Line]:
        """Go from this row's `gradient` to that of the batch, with L1 and L2, if that is another."""
        batch, penalties, lines = self._update.batch, self._penalties(parameter), []
        if batch:
            gradient = self._backward.over_batch(
                gradient, batch.first.gradients[self._uses(parameter)].sum(0)
            )
        if batch or penalties:
            variables = self._variables(parameter)
            formula = " + ".join(["g", *penalties])
            lines.append(defining(variables["g"], filled(formula, variables | {"g": gradient})))
        return lines

    def rate(self, _subject: int) -> Step:
        update, period = self._update, self._update.settings.decay_updates
        variables = {
            "first": quantity("first rate", update.settings.rate, in_full(update.settings.rate)),
            "n": self._named("n", (update.next.count - 1) % period),
            "N": self._named("N", period),
        }
        worked = filled("first × (1 + cos(pi × n / N)) / 2", variables)
        note = "The rate falls to 0 over N updates, of which n are done."
        return Step("The falling rate", [defining(self._variables(0)["rate"], worked)], note=note)

    def update(self, parameter: int) -> Step:
        update, settings, variables = self._update, self._update.settings, self._variables(parameter)
        if not update.free[parameter]:
            return self._step("No update", parameter, [defining(variables["w"], None)], "It is locked.")
        after = self._named(self.symbol(parameter), update.after[parameter])
        if settings.optimizer == "perceptron":
            return self._step("Update", parameter, [defining(after, self._perceptron(parameter), "←")])
        if settings.optimizer == "sgd" and not settings.momentum:
            return self._step("Update", parameter, [defining(after, filled("w − rate × g", variables), "←")])
        optimizer, count = OPTIMIZERS[settings.optimizer], update.next.count
        first, second = update.memory.state[:, parameter]
        w, g = update.before[parameter], update.full_gradients[parameter]
        l1 = settings.l1 if update.penalized[parameter] else 0.0
        new = optimizer.work(w, g, first, second, update.rate, settings.momentum, count, l1)
        variables |= {"g": self._named("g", g), "n": self._named("n", count)}
        variables["l1"] = quantity("λ₁", l1, in_full(l1))
        for name, value in zip(optimizer.state, (first, second), strict=False):
            variables[name] = self._small(name, value)
        lines = []
        for name, formula in optimizer.formulas.items():
            result = after if name == "w" else self._small(name, float(new[name]))
            lines.append(defining(result, filled(formula, variables), "←"))
            variables[name] = result
        return self._step("Update", parameter, lines, f"g is the gradient, and this is update n = {count}.")

    def _small(self, name: str, value: float) -> Quantity:
        """Keep the significant digits of a small number, because an optimizer divides by its averages."""
        if abs(value) < 0.1:
            return quantity(name, value, short(value, max(self._forward.digits, 2)))
        return self._named(name, value)

    def _perceptron_change(self, parameter: int) -> Quantity:
        network, node = self._network, parameter - self._edges
        change = self._backward.error_of(node if node >= 0 else int(network.targets[parameter]))
        if node < 0:
            source = self._forward.passed_on(int(self._forward.sources[parameter]))
            change = filled("error × source", {"error": change, "source": source})
        return change

    def _perceptron(self, parameter: int) -> Quantity:
        uses = self._uses(parameter)
        change = combined(uses.tolist(), self._perceptron_change)
        if batch := self._update.batch:
            change = self._backward.over_batch(change, -batch.first.gradients[uses].sum(axis=0))
        penalties = " + ".join(self._penalties(parameter))
        formula = "w + rate × change" + f" − rate × ({penalties})" * bool(penalties)
        return filled(formula, self._variables(parameter) | {"change": change})
