"""Where the labs, the solutions and the data are: inside the wheel, or beside the package."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent

DATA = ROOT / "data"
LABS = ROOT / "labs"
SOLUTIONS = ROOT / "solutions"
