"""The View and Help menus: zoom, theme and lecture mode."""
