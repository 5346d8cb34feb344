"""The inspector, which shows and edits what is selected."""
