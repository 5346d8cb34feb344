"""The Working tab."""
