"""The Experiment tab: setting up a sweep, watching it, and looking into its runs."""
