"""The compiled side of training: a network becomes a tape of operations, and one kernel plays any tape."""
