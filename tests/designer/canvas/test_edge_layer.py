from neurodraft.core.network.layers import layered


def test_a_huge_network_shows_its_strongest_edges_until_it_rests(ui, qtbot):
    ui.open(layered([60, 40, 2]))
    ui.command("fold_layers")
    ui.settle()
    ui.canvas.zoom(0.9)
    ui.canvas.repaint()
    assert ui.canvas.edge_layer.note == "Showing the strongest 1,200 of 2,480 edges"
    qtbot.waitUntil(lambda: not ui.canvas.edge_layer.note)
