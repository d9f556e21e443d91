"""The exercises of lab 10: groups of variables and groups of rows."""

from mdalab.checks import Lab, notebook_tools

lab = Lab("10_groups")
check, hint, my = notebook_tools(lab)
lab.import_exercises(
    __name__,
    [
        "principal_axes",
        "group_contributions",
        "hand_weights",
        "mfa_divisors",
        "mfa_axes",
        "partial_points",
        "rv_coefficient",
        "shrunk_fit",
        "iterative_mfa",
        "multilevel_parts",
        "level_correlations",
        "multilevel_fit",
        "iterative_multilevel",
    ],
)
