"""The commands behind the menus, the toolbar, the shortcuts and the command search."""
