"""The charts of an experiment. They only paint, so the window and figures share them."""
