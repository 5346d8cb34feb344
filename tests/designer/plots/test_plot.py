from neurodraft.core.compute.plane import Box


def test_the_inside_of_a_plot_is_painted_alone_as_it_is_with_its_axes(ui):
    regions = ui.page("Regions")
    regions.finish()
    viewport, inside = regions.plot.viewport(), regions.plot._inside()
    assert viewport.grab(inside).toImage() == viewport.grab().copy(inside).toImage()


def test_ticks_are_never_rescaled(ui):
    plot = ui.page("Regions").plot
    plot.show_box(Box(-0.5, 0.5, 2e6, 3e6))
    plot.restyle()
    assert [axis.autoSIPrefixScale for axis in plot.axes.values()] == [1, 1]


def test_a_short_axis_title_stands_upright(ui):
    plot = ui.page("Regions").plot
    assert plot.axes["left"].label.rotation() == 0
    plot.set_titles("length", "petal width")
    assert plot.axes["left"].label.rotation() == -90
