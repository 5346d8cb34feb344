"""The Working tab, which writes one update out in numbers."""
