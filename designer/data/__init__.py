"""The Data menu, its dialogs, and the Table tab."""
