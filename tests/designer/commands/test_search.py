"""The command search."""

from PySide6.QtWidgets import QApplication


def test_the_command_search_runs_a_command(ui):
    ui.press("Ctrl+K")
    ui.type("bias numbers\n")
    assert ui.network.nodes[ui.network.index("AND")].bias == -1.5


def test_it_finds_the_learning_rate_and_the_textbook_settings(ui):
    ui.press("Ctrl+K")
    ui.type("textbook\n")
    assert (ui.session.project.training.optimizer, ui.session.project.training.loss) == (
        "sgd",
        "half_squared",
    )
    ui.press("Ctrl+K")
    ui.type("learning rate\n")
    ui.press("Down", "Return")
    assert ui.session.project.training.rate == 0.00001


def test_a_commands_own_title_counts_before_its_menus(ui):
    ui.press("Ctrl+K")
    ui.type("loss surface")
    assert QApplication.activeModalWidget().list.currentItem().text(0).endswith("Show the loss surface")
    ui.press("Escape")
