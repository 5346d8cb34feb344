import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from neurodraft.core import manual
from neurodraft.designer.manual.commands import SECTIONS
from neurodraft.designer.manual.window import ManualWindow


def opened(ui):
    ui.settle()
    window = ui.window.findChild(ManualWindow)
    assert window.isVisible()
    return window


def test_every_tab_has_its_section(ui):
    workspace = ui.window.workspace
    names = {name for tabs in (workspace.main, *workspace.groups, workspace.guide) for name in tabs.names}
    assert set(SECTIONS) == names
    for address in SECTIONS.values():
        page = address.partition("#")[0]
        assert address in [page, *(section.address for section in manual.sections(page))]


@pytest.mark.parametrize("tab", ["table", "problems", "regions", "hidden space", "weights"])
def test_f1_opens_the_section_of_the_panel_last_clicked(ui, tab):
    page = ui.page(tab)
    spot = page.mapTo(ui.window, QPoint(page.width() // 2, page.height() - 4))
    QTest.mouseClick(ui.window.windowHandle(), Qt.MouseButton.LeftButton, pos=spot)
    ui.press("F1")
    window = opened(ui)
    assert window.address == SECTIONS[tab]
    view, anchor = window.page, window.address.partition("#")[2]
    first, last = (view.cursorForPosition(QPoint(30, y)).position() for y in (0, view.height()))
    shown = view.toPlainText()[max(first - 80, 0) : last]
    assert not anchor or anchor in map(manual.anchor, shown.splitlines())


def test_f1_follows_the_keyboard_too(ui):
    QTest.keyClick(ui.window.windowHandle(), Qt.Key.Key_F6)
    ui.press("F1")
    assert opened(ui).address == SECTIONS["table"]


def test_a_search_leads_to_a_section_and_back_returns(ui):
    ui.command("manual")
    window = opened(ui)
    QTest.keyClicks(window.query, "EARLY stopping")
    assert "early-stopping" in window.address and window.page.extraSelections()
    found = window.address
    second = window.list.visualItemRect(window.list.item(1)).center()
    QTest.mouseClick(window.list.viewport(), Qt.MouseButton.LeftButton, pos=second)
    assert window.address != found
    ui.push("Back", window)
    assert window.address == found and not window.back.isEnabled()
    QTest.keyClicks(window.query, " <b>zzz(")
    assert window.list.count() == 1 and window.list.item(0).text().startswith("Nothing found")


def test_a_link_leads_to_its_page(ui):
    ui.command("manual")
    view = opened(ui).page
    cursor = view.document().find("Neurons")
    cursor.setPosition(cursor.position() - 2)
    view.setTextCursor(cursor)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.cursorRect(cursor).center())
    assert view.page == "reference/neurons.md"


def test_every_page_fits_the_width(ui):
    ui.command("manual")
    window = opened(ui)
    for page, title in manual.page_titles().items():
        window.go_to(page)
        ui.settle()
        assert window.page.toPlainText().startswith(title)
        assert window.page.horizontalScrollBar().maximum() < 18, page  # the margin
