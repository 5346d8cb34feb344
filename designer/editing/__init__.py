"""The Edit and Network menus."""
