"""`python -m mdalab`, for when the `mdalab` command is not on the PATH."""

from mdalab.cli import main

main(prog_name="mdalab")
