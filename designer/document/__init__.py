"""The open project: its history, its file, the selection and the probe."""
