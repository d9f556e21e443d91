"""The exercises of lab 01: the KL transform."""

from mdalab.checks import Lab, notebook_tools
from mdalab.exercises.kl_transform.shared import POINTS as POINTS

lab = Lab("01_kl_transform")
check, hint, my = notebook_tools(lab)
lab.import_exercises(
    __name__,
    [
        "hand_moments",
        "hand_axes",
        "hand_Y",
        "centre",
        "covariance",
        "kl_axes",
        "to_kl",
        "from_kl",
        "mean_squared_error",
        "compress",
        "chain_axes",
        "chain_limits",
        "chain_classes",
        "energy_kept",
        "smallest_S",
        "nearest_mean",
    ],
)
