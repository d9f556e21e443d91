"""The ungraded exercises of lab 00."""

from mdalab.checks import Lab, notebook_tools

lab = Lab("00_start_here")
check, hint, my = notebook_tools(lab)
lab.import_exercises(__name__, ["column_means", "row_lengths", "fill_gaps"])
