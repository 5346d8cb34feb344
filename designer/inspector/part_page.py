"""The inspector's page for one use of a part, and the page for one of its in ports."""

from collections.abc import Callable
from functools import partial

from ...core.network.members import UsePath
from ...core.network.parts import editing
from ...core.network.parts.uses import member_of, ports, use_at, uses_by_part
from ...core.network.recurrence.steps import steps_of
from ...core.text import counted, short
from ..document.large_edits import rewire
from ..document.part_edits import rename_part
from ..document.session import Session
from ..widgets.basics import ElidedLabel, column, label, link, row
from ..widgets.fields import TextField
from .page import Page

_MAX_PORTS_LISTED = 12


class PartPage(Page):
    def __init__(self, session: Session, path: UsePath) -> None:
        network, use = session.network, use_at(session.network, path)
        super().__init__(session, f"Part {use.part}")
        part, name = TextField("Part name"), TextField("Name of this use")
        name.setMaximumWidth(64)
        part.show_text(use.part)
        name.show_text(use.name)
        part.entered.connect(partial(rename_part, session, path))
        name.entered.connect(
            lambda text: rewire(session, "Rename", lambda n: editing.rename_use(n, path, text.strip()))
        )
        others = len(uses_by_part(network)[use.part]) - 1
        links = [link("Close" if use.open else "Open", partial(session.run, "open_part"))]
        links += [link("Make a free copy", partial(session.run, "unlink_part"))] if others else []
        if steps := steps_of(network):
            links += [link(f"{len(steps)} steps…", partial(session.run, "steps"))] if len(path) == 1 else []
        links += [link("Ungroup", partial(session.run, "ungroup"))]
        about = "Drag it from the palette to use it again."
        if others:
            about = f"Linked to {counted(others, 'other use')}. An edit inside one changes them all."
        self.setLayout(
            column(
                self.named("Part", part, label("use", "muted"), name),
                self.named("In", self._values(ports(network, path, "in"))),
                self.named("Out", self._values(ports(network, path, "out"))),
                label(about, "muted", wrap=True),
                row(*links, None),
                None,
                spacing=3,
            )
        )

    def _values(self, side: list[int]) -> ElidedLabel:
        line, session = ElidedLabel(), self.session

        def follow() -> None:
            nodes, values = session.network.nodes, session.live.values
            texts = (
                f"{member_of(nodes[p]).name} = {short(float(values[p]))}" for p in side[:_MAX_PORTS_LISTED]
            )
            line.setText(",  ".join(texts) + ", …" * (len(side) > _MAX_PORTS_LISTED) or "no ports")

        self._followers.append(follow)
        return line


class PortPage(Page):
    def __init__(self, session: Session, port: int, first: int, turn: Callable[[int], object]) -> None:
        network = session.network
        super().__init__(session, f"Port {network.nodes[port].name}")
        value, edges = ElidedLabel(), network.structure.incoming(port)
        self._followers.append(lambda: value.setText(short(float(session.live.values[port]))))
        about = "It passes on the sum of what comes in." if len(edges) else "Without a wire it is 0."
        names = dict(zip(edges.tolist(), network.names(network.sources[edges]), strict=True))
        self.setLayout(
            column(
                self.named("Value", value),
                *self.paged(edges, lambda edge: f"from {names[edge]}", first, turn),
                label(f"{about} Drag between this port and a node to wire them.", "muted", wrap=True),
                None,
                spacing=3,
            )
        )
