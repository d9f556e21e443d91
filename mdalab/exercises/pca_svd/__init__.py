"""The exercises of lab 02: principal components and the SVD."""

from mdalab.checks import Lab, notebook_tools

lab = Lab("02_pca_svd")
check, hint, my = notebook_tools(lab)
lab.import_exercises(
    __name__,
    [
        "hand_variance",
        "principal_axes",
        "standardise",
        "components_for",
        "to_scores",
        "factor_loadings",
        "row_contributions",
        "squared_cosines",
        "from_svd",
        "low_rank",
        "hidden_relation",
        "residuals",
        "t2_and_q",
    ],
)
