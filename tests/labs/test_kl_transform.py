"""The numbers that lab 01 states, from the master's functions."""

import numpy as np
import pytest

from mdalab.datasets import load_orl
from mdalab.exercises.kl_transform import check
from tests.labs.course import LAB_01_POINTS, build_namespace
from tests.labs.masters import get_variables_after

LAB = "01_kl_transform"
answers = build_namespace(LAB)


def test_first_axis_of_the_four_points():
    eigenvalues, K = answers["kl_axes"](answers["covariance"](LAB_01_POINTS))
    assert eigenvalues == pytest.approx([12, 2])
    assert round(np.degrees(np.arctan(K[0, 1] / K[0, 0])) % 180) == 153
    assert answers["mean_squared_error"](
        LAB_01_POINTS, answers["compress"](LAB_01_POINTS, 1)
    ) == pytest.approx(2)
    assert (np.array([7, 5]) - LAB_01_POINTS.mean(axis=0)) @ K[1] == pytest.approx(0)


@pytest.mark.parametrize("rho", [0.1, 0.5, 2**-0.5])
def test_chain_covariance_has_the_same_axes_for_every_rho(rho):
    eigenvalues, K = answers["kl_axes"](np.eye(3) + rho * (np.eye(3, k=1) + np.eye(3, k=-1)))
    assert eigenvalues == pytest.approx([1 + rho * 2**0.5, 1, 1 - rho * 2**0.5])
    assert np.abs(K) == pytest.approx(np.abs(answers["chain_K"]))


def test_reconstruction_error_is_the_sum_of_the_discarded_eigenvalues():
    tiles = load_orl().images[0].reshape(28, 4, 23, 4).swapaxes(1, 2).reshape(-1, 16).astype(float)
    eigenvalues, _ = answers["kl_axes"](answers["covariance"](tiles))
    assert answers["energy_kept"](eigenvalues)[0] > 0.9
    for S in (1, 3, 6):
        error = answers["mean_squared_error"](tiles, answers["compress"](tiles, S))
        assert error == pytest.approx(eigenvalues[S:].sum())


def test_answer_using_variance_ratios_passes_at_an_exact_error_bound():
    def smallest_S(eigenvalues, max_error):
        cumulative_ratios = np.cumsum([0, *eigenvalues / eigenvalues.sum()])
        return np.argmax(cumulative_ratios >= 1 - max_error / eigenvalues.sum())

    check("smallest_S", smallest_S)


def test_reconstruction_error_without_centring():
    K = answers["kl_axes"](LAB_01_POINTS.T @ LAB_01_POINTS / 3)[1][:1]
    assert answers["mean_squared_error"](LAB_01_POINTS, LAB_01_POINTS @ K.T @ K) == pytest.approx(
        11.41, abs=0.005
    )


@pytest.mark.parametrize("S", [1, 2, 3, 4])
def test_error_of_any_orthonormal_axes_is_a_weighted_sum_of_the_eigenvalues(S):
    """Steps 4 and 5 of the derivation."""
    rng = np.random.default_rng(S)
    X = rng.exponential(size=(30, 5)) @ rng.normal(size=(5, 5))
    mean = X.mean(axis=0)
    eigenvalues, eigenvectors = answers["kl_axes"](answers["covariance"](X))
    for K in np.linalg.qr(rng.normal(size=(20, 5, 5))).Q:
        reconstruction = answers["from_kl"](answers["to_kl"](X, mean, K)[:, :S], mean, K)
        error = answers["mean_squared_error"](X, reconstruction)
        weights = np.square(K[S:] @ eigenvectors.T).sum(axis=0)
        assert error == pytest.approx(weights @ eigenvalues)
        assert weights.sum() == pytest.approx(5 - S) and weights.max() <= 1
        assert error > eigenvalues[S:].sum()


def test_quiz_claims_about_the_photograph():
    def compute_eigenvalues(X):
        return answers["kl_axes"](answers["covariance"](X))[0]

    rng = np.random.default_rng(0)
    tiles = get_variables_after(LAB, "photograph_axes").tiles
    eigenvalues = compute_eigenvalues(tiles)
    shuffled_pixels = rng.permutation(tiles.ravel()).reshape(-1, 16)
    assert 1 / 16 < answers["energy_kept"](compute_eigenvalues(shuffled_pixels))[0] < 0.09
    assert compute_eigenvalues(rng.permutation(tiles, axis=1)) == pytest.approx(eigenvalues)
    assert compute_eigenvalues(tiles + 20) == pytest.approx(eigenvalues)
    assert compute_eigenvalues(10 * tiles) == pytest.approx(100 * eigenvalues)
    reconstruction = answers["compress"](tiles, 2)
    assert answers["compress"](reconstruction, 2) == pytest.approx(reconstruction)
