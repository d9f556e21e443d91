"""The exercises of lab 11: probabilistic PCA, conditional Gaussians and data augmentation."""

from mdalab.checks import Lab, notebook_tools

lab = Lab("11_probabilistic_pca")
check, hint, my = notebook_tools(lab)
lab.import_exercises(
    __name__,
    [
        "build_covariance",
        "fit_ppca",
        "denoise_matrix",
        "hand_conditional",
        "condition_column",
        "draw_missing_values",
        "draw_mean",
        "draw_covariance",
        "draw_prior_scales",
        "augment_data",
        "thin_chain",
        "fit_regression",
        "pool_regression",
    ],
)
