"""Opening the manual, turning to each page, and typing a search."""

from timing import seconds
from windows import frames, row, window_on

from neurodraft.core import Project
from neurodraft.core.manual import page_titles
from neurodraft.designer.manual.window import ManualWindow


def rows():
    with window_on(Project()) as ui:
        yield "Open the manual", seconds(lambda: ui.command("manual")), {}, ""
        manual, pages, query = ui.window.findChild(ManualWindow), list(page_titles()), "learning rate"
        yield row("Turning a page of the manual", frames(lambda n: manual.go_to(pages[n]), len(pages)))
        typing = frames(lambda n: manual.query.setText(query[: n + 1]), len(query))
        yield row("A letter of a search in the manual", typing)
