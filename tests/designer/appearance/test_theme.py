"""The light and dark themes."""

import numpy as np
from driver import pixels


def test_the_dark_theme_reaches_every_part(ui):
    try:
        ui.command("theme dark")
        assert (pixels(ui.window).min(axis=2) > 240).mean() < 0.01
    finally:
        ui.command("theme system")
    assert np.median(pixels(ui.window)) > 240
