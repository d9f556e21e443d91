"""The exercises of lab 06: missing values."""

from mdalab.checks import Lab, notebook_tools

lab = Lab("06_missing_values")
check, hint, my = notebook_tools(lab)
lab.import_exercises(
    __name__,
    [
        "mean_impute",
        "fit_line",
        "regression_impute",
        "interval_for_mean",
        "rms_error",
        "regress_rows",
        "hand_step",
        "pca_fit",
        "iterative_pca",
        "noise_variance",
        "shrunk_fit",
        "regularised_pca",
        "soft_fit",
    ],
)
