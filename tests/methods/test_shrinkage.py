from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mdalab import datasets, impute_mca, impute_mixed, impute_pca
from mdalab.methods import _progress
from mdalab.methods._batched_imputation import fit_batch, impute_batch
from mdalab.methods.shrinkage import (
    LowRankModel,
    assume_no_noise,
    estimate_dof_noise,
    impute_iteratively,
    make_pca_model,
)
from tests.oracle.simulated import remove_entries, simulate_low_rank


def compute_fixed_point(X, S):
    """Lab 06's formulas, written independently of the library and iterated to convergence."""
    missing, (n, p) = np.isnan(X), X.shape
    X = np.where(missing, np.nanmean(X, axis=0), X)
    for _ in range(20_000):
        mean, deviation = X.mean(axis=0), X.std(axis=0)
        U, d, Vt = np.linalg.svd((X - mean) / deviation, full_matrices=False)
        values = d**2 / n
        noise = min(values[S], n * p * values[S:].sum() / (min(p, n - 1) * (n - 1 - S) * (p - S)))
        fitted = (U[:, :S] * d[:S] * (1 - noise / values[:S])) @ Vt[:S] * deviation + mean
        X, previous = np.where(missing, fitted, X), X
        if np.abs(X - previous).max() < 1e-9:
            return X
    raise AssertionError("The reference loop did not converge.")


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("n, p, probability", [(12, 8, 0.2), (41, 6, 0.35), (10, 30, 0.3)])
def test_both_solvers_stop_near_the_fixed_point(n, p, probability, seed):
    X, S = remove_entries(simulate_low_rank(n, p, seed), probability, seed), 1 + seed % 3
    expected = compute_fixed_point(X, S)
    fast, plain = (impute_pca(X, S, accelerate=a, max_iterations=9999) for a in (True, False))
    for result in fast, plain:
        assert np.abs((result.completed - expected) / np.nanstd(X, axis=0, ddof=1)).max() < 1e-4
    assert len(fast.history) < len(plain.history)


@pytest.mark.parametrize(
    "impute, table, options",
    [
        (impute_pca, datasets.load_orange(), {"scale": False}),
        (impute_pca, datasets.load_orange().assign(constant=1), {"noise": "mean"}),
        (impute_pca, datasets.load_orange(), {"method": "em", "n_components": 1}),
        (impute_pca, datasets.load_orange(), {"n_components": 0}),
        (impute_mca, datasets.load_vnf().iloc[:150], {}),
        (impute_mca, datasets.load_vnf().iloc[:20], {}),
        (impute_mixed, datasets.load_ozone(), {}),
    ],
)
def test_fast_solver_equals_the_plain_loop(impute, table, options):
    fast, plain = (impute(table, accelerate=a, tolerance=1e-9, **options) for a in (True, False))
    assert_allclose(*(each.completed.select_dtypes("number") for each in (fast, plain)), atol=1e-6)
    field = "fitted" if impute is impute_pca else "memberships"
    assert_allclose(getattr(fast, field), getattr(plain, field), atol=1e-6)
    assert_allclose(fast.fit.shrinkage, plain.fit.shrinkage, atol=1e-6)


@pytest.mark.parametrize("shape", [(30, 6), (8, 20)])
def test_both_solvers_take_column_weights_that_change_at_each_step(shape):
    def get_group_scales(X, mean, variance):
        """Divide the first three columns by their largest singular value."""
        scales = np.sqrt(variance)
        group = ((X - mean) / scales)[..., :3] / np.sqrt(shape[0])
        scales[..., :3] *= np.linalg.matrix_norm(group, ord=2).reshape(*scales.shape[:-1], 1)
        return scales

    X = remove_entries(simulate_low_rank(*shape, 0), 0.15, 0)
    model = LowRankModel(2, get_group_scales, estimate_dof_noise)
    expected = impute_iteratively(X, model.approximate).completed[np.isnan(X)]
    indices, fit = np.flatnonzero(np.isnan(X)), partial(fit_batch, model)
    actual = impute_batch(np.nan_to_num(X)[None], indices, fit, np.ones(shape[1])).imputed[0]
    assert_allclose(actual, expected, atol=2e-4)
    assert np.abs(expected - impute_pca(X).completed[np.isnan(X)]).max() > 0.01


def test_unidentifiable_fit_follows_the_plain_loop():
    X = simulate_low_rank(30, 6, 0)
    X[3, 1:] = np.nan  # one value does not determine a row's two scores
    X[5:9, 2] = np.nan
    fast, plain = (impute_pca(X, method="em", accelerate=a).completed for a in (True, False))
    assert_allclose(fast, plain, atol=1e-9)


@pytest.mark.parametrize(
    "step_count, expected, digits",
    [(1, 0.57, 2), (2, 0.90, 2), (3, 1.10, 2), (10, 1.46, 2), (500, 1.4839, 4)],
)
def test_five_point_example_from_zero(step_count, expected, digits):
    X = np.array([[-2, -1.5, 0, 1.5, 2], [-2.01, -1.48, -0.01, 0, 1.98]]).T
    fit = partial(fit_batch, make_pca_model(1, False, assume_no_noise))
    options = {"max_iterations": step_count, "accelerate": False}
    result = impute_batch(X[None].copy(), np.array([7]), fit, np.ones(2), **options)
    assert round(result.imputed[0, 0], digits) == expected


@pytest.mark.parametrize("shape", [(20, 5), (6, 15)])
def test_batch_equals_separate_runs(shape):
    rng, ones = np.random.default_rng(0), np.ones(shape[1])
    matrices = np.array([simulate_low_rank(*shape, seed) for seed in range(6)])
    indices = np.array([rng.choice(matrices[0].size, 12, replace=False) for _ in matrices])
    fit = partial(fit_batch, make_pca_model(2))
    batched = impute_batch(matrices.copy(), indices, fit, ones)
    separate = [impute_batch(X[None], i, fit, ones) for X, i in zip(matrices, indices, strict=True)]
    assert len({len(each.history) for each in separate}) > 1  # some converge before others
    assert_allclose(batched.imputed, [each.imputed[0] for each in separate], atol=1e-8)


@pytest.mark.parametrize("accelerate", [True, False])
def test_progress_bar_appears_only_after_the_delay(accelerate, monkeypatch, capsys):
    X = remove_entries(simulate_low_rank(20, 5, 0), 0.1, 0)
    expected = impute_pca(X, accelerate=accelerate).completed
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(_progress, "DISPLAY_DELAY_SECONDS", -1)
    assert_allclose(impute_pca(X, accelerate=accelerate).completed, expected)
    assert "Imputing" in capsys.readouterr().err
