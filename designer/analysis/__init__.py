"""The Working and Problems tabs, the straight-line question, and building from a formula."""
