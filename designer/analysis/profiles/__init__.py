"""The Profiles tab: a small curve of the output for each input, the most important first."""
