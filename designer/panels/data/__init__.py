"""The dialogs that bring data in: from a table, a generator or a picture."""
