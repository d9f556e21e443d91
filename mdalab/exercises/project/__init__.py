"""The project: one open exercise, scored on held-out schools against two baselines."""

from mdalab.checks import Lab, notebook_tools

lab = Lab("12_project")
check, hint, my = notebook_tools(lab)
lab.import_exercises(__name__, ["predict_scores"])
