"""The command search."""


def test_the_command_search_runs_a_command(ui):
    ui.press("Ctrl+K")
    ui.type("bias numbers\n")
    assert ui.network.nodes[ui.network.index("AND")].bias == -1.5
