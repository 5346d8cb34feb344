"""Pictures for papers and slides, painted by the same code as the window."""
