import sys

from blitzcam.models.training.command import main

if __name__ == "__main__":
    sys.exit(main())
