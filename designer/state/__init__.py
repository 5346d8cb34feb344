"""What the window is showing: the document, the selection, live values and background jobs."""
