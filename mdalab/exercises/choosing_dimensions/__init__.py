"""The exercises of lab 07: choosing the number of dimensions."""

from mdalab.checks import Lab, notebook_tools

lab = Lab("07_choosing_dimensions")
check, hint, my = notebook_tools(lab)
lab.import_exercises(
    __name__,
    [
        "standardise",
        "residuals",
        "row_error",
        "hidden_error",
        "loo_error",
        "kfold_error",
        "loo_residuals",
        "smoother",
        "hand_count",
        "leverages",
        "acv",
        "noise_variance",
        "gcv",
        "first_minimum",
    ],
)
