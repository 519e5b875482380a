"""`python -m jbpe` is the `jbpe` command."""

import sys

from jbpe.cli import main

if __name__ == "__main__":
    sys.exit(main())
