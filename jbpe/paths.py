"""Where the course's files are, in an installed package or in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

MATERIAL = PACKAGE / "material" if (PACKAGE / "material").is_dir() else PACKAGE.parent
"""The folder that holds `notebooks/`, `exercises/` and `data/`."""
