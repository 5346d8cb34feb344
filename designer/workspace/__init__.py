"""The frame around the panels: the areas, the message bar and the status bar."""
