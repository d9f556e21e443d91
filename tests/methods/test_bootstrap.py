import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import orthogonal_procrustes

from mdalab import bootstrap_residuals, bootstrap_rows, datasets, multiple_impute, pca, procrustes
from tests.oracle.answers import TABLES
from tests.oracle.simulated import simulate_low_rank

pytestmark = pytest.mark.filterwarnings("error")
EVENTS = datasets.load_decathlon().iloc[:, :10]


def test_procrustes_matches_scipy():
    moving, target = np.random.default_rng(0).normal(size=(2, 9, 3))
    assert_allclose(procrustes(moving, target), orthogonal_procrustes(moving, target)[0])


def test_rows_are_drawn_with_replacement_and_keep_their_labels():
    result = bootstrap_rows(EVENTS, n_draws=100, seed=0)
    assert result.draws[7].equals(EVENTS.iloc[result.rows[7]])
    distinct_proportion = np.mean([len(set(rows)) for rows in result.rows]) / 41
    assert distinct_proportion == pytest.approx(1 - (40 / 41) ** 41, abs=0.015)


def test_residual_draws_are_the_fit_plus_noise_of_the_true_variance():
    X = 10 + simulate_low_rank(200, 8, 0, noise=0.3)
    result = bootstrap_residuals(X, n_draws=50, scale=False, seed=0)
    assert result.noise_variance == pytest.approx(0.3**2, rel=0.1)
    squares = (result.draws - pca(X, 2).reconstruct()) ** 2
    assert squares.mean() == pytest.approx(result.noise_variance, rel=0.02)


@pytest.mark.parametrize("bootstrap", [bootstrap_rows, bootstrap_residuals])
def test_seed_constant_column_and_invalid_input(bootstrap):
    X = EVENTS.assign(constant=0.1)
    first, repeated, other = (bootstrap(X, n_draws=3, seed=seed) for seed in (1, 1, 2))
    assert_array_equal(first.draws, repeated.draws)
    assert not np.array_equal(first.draws, other.draws)
    for method in "supplementary", "procrustes":
        placement = first.place(method)
        assert (
            np.isfinite(placement.row_draws).all() and (placement.variable_draws[:, -1] == 0).all()
        )
    with pytest.raises(ValueError, match="missing values"):
        bootstrap(TABLES["orange"])
    with pytest.raises(ValueError, match="at most"):
        bootstrap(EVENTS, 11)
    with pytest.raises(ValueError, match="'supplementary', 'procrustes'"):
        first.place("turn")


def test_supplementary_projection_moves_only_incomplete_rows_and_columns():
    X = TABLES["orange"]
    result = multiple_impute(X, method="pca", n_draws=5, seed=0)
    placement, reference = result.place(), pca(result.completed, 2, scale=True)
    assert_allclose(placement.scores, reference.scores)
    assert_allclose(placement.correlations, reference.loadings)
    assert_allclose(placement.row_draws[3], reference.transform(result.draws[3]))
    assert_array_equal(np.ptp(placement.row_draws, axis=0).max(axis=1) > 1e-9, X.isna().any(axis=1))
    assert_array_equal(np.ptp(placement.variable_draws, axis=0).max(axis=1) > 1e-9, X.isna().any())


@pytest.mark.parametrize("bootstrap", [bootstrap_rows, bootstrap_residuals])
def test_procrustes_aligns_tied_axes(bootstrap):
    angles = np.arange(6) * np.pi / 6  # two equal eigenvalues: the axes of a draw are arbitrary
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 2)) @ [np.cos(angles), np.sin(angles)] + rng.normal(0, 0.1, (200, 6))
    result = bootstrap(X, n_draws=30, seed=0)
    placement = result.place()
    assert np.abs(placement.variable_draws - placement.correlations).max() < 0.2
    assert np.std(placement.row_draws - placement.scores) < 0.2
    if bootstrap is bootstrap_rows:
        unaligned = [pca(draw, 2, scale=True).loadings for draw in result.draws]
        assert np.abs(unaligned - placement.correlations).max() > 1
