"""The commands: thin layers over `core`, which import Qt only to draw."""
