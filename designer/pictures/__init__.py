"""The Pictures tab: a pad to draw on, the answer of the network, and a gallery of the rows."""
