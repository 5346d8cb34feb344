import pytest
from networks import build

from neurodraft.core import Node
from neurodraft.designer.canvas.nodes import value_badge


@pytest.mark.parametrize("zoom", [0.3, 0.5, 1.0])
@pytest.mark.parametrize("value", [-3.67e-16, -1.23e300, -0.000123, -123456.0, -0.3])
def test_a_value_stays_inside_its_node(ui, value, zoom):
    ui.open(build(["x", Node("y", "output", "linear")], [("x", "y", 1)]))
    ui.session.live.set_probe([value])
    ui.canvas.zoom(zoom / ui.canvas.camera.zoom)
    for node in range(2):
        text, _, rect = value_badge(ui.canvas.scene, node)
        assert rect.right() < ui.canvas.scene.port(node)[0] - 3 * zoom
        if text != "…":
            shown = float(text.replace("−", "-").removeprefix("≈"))
            assert shown == pytest.approx(value, rel=0.25, abs=0.005)


@pytest.mark.parametrize("value, text", [(-0.078, "−0.1"), (-0.021, "≈0")])
def test_a_small_value_is_rounded_before_it_is_left_out(ui, value, text):
    ui.open(build(["x", Node("y", "output", "linear")], [("x", "y", 1)]))
    ui.session.live.set_probe([value])
    ui.canvas.zoom(0.45 / ui.canvas.camera.zoom)
    assert value_badge(ui.canvas.scene, 0)[0] == text
