"""Constants, case generators and computations that several exercises of lab 01 use."""

import numpy as np

from mdalab.checks.compare import ROUNDED, close, each, ignore_value, magnitudes

POINTS = np.array([[2.0, 9.0], [3.0, 5.0], [6.0, 5.0], [9.0, 5.0]])
MAGNITUDES_ONLY = each(eigenvalues=close(ROUNDED), K=magnitudes(ROUNDED))
EIGENVALUES_ONLY = each(eigenvalues=close(ROUNDED), K=ignore_value)
