"""How a command is declared, and how it reaches the menus, the toolbar and the search."""
