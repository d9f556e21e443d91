import numpy as np
import pandas as pd
import pytest
from scipy.linalg import hadamard

import mdalab


@pytest.mark.parametrize(("n", "p", "S"), [(50, 10, 2), (20, 40, 3), (200, 20, 4)])
def test_shrinkage_beats_truncation_at_a_low_signal_to_noise_ratio(n, p, S):
    rng, error_ratios = np.random.default_rng(0), []
    for _ in range(100):
        signal = rng.normal(size=(n, S)) @ rng.normal(size=(S, p))
        X = signal + 2 * signal.std() * rng.normal(size=(n, p))
        shrunk, truncated = mdalab.denoise_pca(X, S), mdalab.pca(X, S).reconstruct()
        error_ratios.append(np.sum((shrunk - signal) ** 2) / np.sum((truncated - signal) ** 2))
    assert np.mean(error_ratios) < 0.7
    assert max(error_ratios) < 1


def test_result_matches_a_hand_calculation():
    # The eigenvalues are 25, 4 and 1, so σ² = 5 · 8 · 3 / (3 · 6 · 2) = 10/3.
    centred = hadamard(8)[:, 1:4] * [5.0, 2.0, 1.0]
    expected = centred * [1 - 10 / 3 / 25, 0, 0] + 0.5
    assert mdalab.denoise_pca(centred + 0.5, 1) == pytest.approx(expected)


def test_noiseless_matrix_is_unchanged():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(12, 2)) @ rng.normal(size=(2, 5)) + 3
    assert mdalab.denoise_pca(X, 3) == pytest.approx(X)


def test_scaled_result_keeps_labels_and_matches_the_fit_of_impute_pca():
    events = mdalab.datasets.load_decathlon().iloc[:, :10]
    actual = mdalab.denoise_pca(events, 2, scale=True)
    pd.testing.assert_frame_equal(actual, mdalab.impute_pca(events, 2).fitted)


def test_constant_column_does_not_change_the_other_columns():
    X = np.random.default_rng(2).normal(size=(30, 4)) * [5, 2, 1, 0.5]
    actual = mdalab.denoise_pca(np.column_stack([X, np.full(30, 7.5)]), 1)
    assert actual[:, :4] == pytest.approx(mdalab.denoise_pca(X, 1))
    assert actual[:, 4] == pytest.approx(7.5)


@pytest.mark.parametrize(
    ("X", "S", "message"),
    [
        (np.vander([1.5, 2, 3, 4, 5], 4), 3, "at most 2"),
        (np.vander([1.5, 2, 3, 4, 5], 4), 1.5, "must be an integer"),
        ([[1.5, 2], [3, 5]], 1, "at least 3 rows"),
        ([[1.5, 2], [3, np.nan], [4, 1]], 1, "missing values"),
    ],
)
def test_invalid_input_is_rejected(X, S, message):
    with pytest.raises(ValueError, match=message):
        mdalab.denoise_pca(X, S)
