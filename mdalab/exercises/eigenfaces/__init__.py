"""The exercises of lab 04: eigenfaces."""

from mdalab.checks import Lab, notebook_tools

lab = Lab("04_eigenfaces")
check, hint, my = notebook_tools(lab)
lab.import_exercises(
    __name__,
    [
        "centred_rows",
        "hand_eigenface",
        "gram_eigenpairs",
        "eigenfaces",
        "rebuild",
        "distances",
        "nearest_name",
        "class_means",
        "recognise",
        "pixel_distance",
        "distance_from_face_space",
        "stranger_threshold",
        "error_rates",
    ],
)
