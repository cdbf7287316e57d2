"""`python -m blitzcam`."""

import sys

from blitzcam.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
