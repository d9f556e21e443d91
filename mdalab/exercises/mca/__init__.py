"""The exercises of lab 09: multiple correspondence analysis."""

from mdalab.checks import Lab, notebook_tools

lab = Lab("09_mca")
check, hint, my = notebook_tools(lab)
lab.import_exercises(
    __name__,
    [
        "hand_survey",
        "indicator_table",
        "weighted_table",
        "hand_totals",
        "mca_axes",
        "category_points",
        "contribution",
        "gaps_as_category",
        "shrunk_fit",
        "impute_indicators",
        "likeliest",
        "mixed_divisors",
        "impute_mixed_table",
    ],
)
