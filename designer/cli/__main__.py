"""`python -m neurodraft.designer.cli`, which the desktop's launcher runs."""

import sys

from .main import main

sys.exit(main())
