"""The exercises of lab 08: the bootstrap, multiple imputation and Rubin's rules."""

from mdalab.checks import Lab, notebook_tools

lab = Lab("08_uncertainty")
check, hint, my = notebook_tools(lab)
lab.import_exercises(
    __name__,
    [
        "bootstrap_eigenvalues",
        "noise_variance",
        "residual_tables",
        "procrustes",
        "ellipse_radii",
        "hand_rubin",
        "rubin",
        "mean_interval",
        "draw_gaps",
        "improper_imputations",
        "proper_imputations",
        "project_rows",
        "variable_positions",
    ],
)
