"""The exercises of lab 05: Fisher's discriminant."""

from mdalab.checks import Lab, notebook_tools
from mdalab.exercises.fisher.shared import FIRST as FIRST
from mdalab.exercises.fisher.shared import SECOND as SECOND

lab = Lab("05_fisher")
check, hint, my = notebook_tools(lab)
lab.import_exercises(
    __name__,
    [
        "fisher_ratio",
        "hand_scatter",
        "hand_direction",
        "fisher_direction",
        "pooled_covariance",
        "bayes_rule",
        "least_squares",
        "within_scatter",
        "between_scatter",
        "fisher_axes",
        "classify",
        "shrink",
        "discriminate",
    ],
)
