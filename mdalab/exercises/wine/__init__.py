"""The exercises of lab 03: classification and cross-validation."""

from mdalab.checks import Lab, notebook_tools

lab = Lab("03_wine")
check, hint, my = notebook_tools(lab)
lab.import_exercises(
    __name__,
    [
        "hand_scaled",
        "min_max",
        "rescale",
        "pca_scores",
        "class_means",
        "distances",
        "classify",
        "recognition_rate",
        "hand_confusion",
        "confusion",
        "stratified_folds",
        "cross_validate",
        "simplest_S",
    ],
)
