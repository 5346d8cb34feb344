"""Train and Solve, the Training tab, and the verdict on the toolbar."""
