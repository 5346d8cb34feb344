"""The Loss surface tab."""
