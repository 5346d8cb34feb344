"""The compiled engine: a network becomes a tape of operations, and one player plays any tape.

`docs/developers/engine.md` explains the tape and its memory. Importing the modules in here loads LLVM.
"""

CANNOT_COMPILE = (ImportError, OSError)
"""Raised where llvmlite does not load, or where the system forbids new machine code."""
