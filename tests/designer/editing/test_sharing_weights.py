"""Sharing weights and biases in the window."""

from driver import SHIFT
from networks import xor

from neurodraft.core.network.layers import parameter_counts


def share_two(ui):
    ui.open(xor())
    ui.click(ui.label("x1", "or"))
    assert not ui.session.commands["share_weights"].isVisible()
    ui.click(ui.label("and", "y"), modifiers=SHIFT)
    ui.command("share_weights")


def test_changing_one_changes_all_until_they_are_parted(ui):
    share_two(ui)
    assert ui.weight("and", "y") == 1 and parameter_counts(ui.network) == (5, 3)
    ui.double_click(ui.label("and", "y"))
    ui.type("3\n")
    assert ui.weight("x1", "or") == 3
    ui.page("Inspector")
    chain = ui.find("Share Weight")
    assert chain.isChecked() and "2 edges" in chain.toolTip()
    ui.click(widget=chain)
    assert parameter_counts(ui.network) == (6, 3)
    ui.press("Ctrl+Z")
    assert parameter_counts(ui.network) == (5, 3)


def test_pointing_at_one_lights_the_others(ui):
    share_two(ui)
    ui.move(ui.label("x1", "or"))
    assert ui.canvas.scene.lit_edges.tolist() == [ui.edge("x1", "or"), ui.edge("and", "y")]
    ui.move(ui.label("x2", "or"))
    assert not len(ui.canvas.scene.lit_edges)


def test_biases_are_shared_from_the_inspector(ui):
    ui.open(xor())
    ui.click(ui.body("or"))
    ui.click(ui.body("and"), modifiers=SHIFT)
    ui.page("Inspector")
    ui.click(widget=ui.find("Share Own biases"))
    assert ui.network.biases[2:4].tolist() == [-0.5, -0.5]
    ui.move(ui.canvas.scene.bias_tag(3)[1].center().toPoint())
    assert ui.canvas.scene.lit_nodes.tolist() == [2, 3]


def test_a_pasted_copy_shares_within_itself(ui):
    share_two(ui)
    ui.press("Ctrl+A", "Ctrl+C", "Ctrl+V")
    assert parameter_counts(ui.network) == (10, 6) and ui.network.shared.names == ("k1", "k2")
