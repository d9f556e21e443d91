from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from mdalab.methods import _conditional_gaussian, _monotone
from mdalab.methods._conditional_gaussian import ConditionalGaussian
from mdalab.methods._linear_relations import find_linear_relations
from mdalab.methods._mixing import compute_r_hat
from mdalab.methods.data_augmentation import compute_conditional, draw_parameters, iterate_chains
from mdalab.methods.gaussian_em import compute_expectations

RNG = np.random.default_rng(0)
COVARIANCE = stats.wishart(9, np.eye(6) / 9).rvs(random_state=RNG)
PRECISION, MEAN = np.linalg.inv(COVARIANCE), RNG.normal(size=6)
Z = np.where(RNG.random((12, 6)) < np.linspace(0, 1, 12)[:, None], np.nan, RNG.normal(size=(12, 6)))


def test_the_conditional_distribution_equals_its_covariance_form():
    m = np.isnan(Z[5])
    slopes = COVARIANCE[np.ix_(m, ~m)] @ np.linalg.inv(COVARIANCE[np.ix_(~m, ~m)])
    mean, covariance = compute_conditional(Z[5], MEAN, PRECISION)
    assert_allclose(mean, MEAN[m] + slopes @ (Z[5] - MEAN)[~m])
    assert_allclose(covariance, COVARIANCE[np.ix_(m, m)] - slopes @ COVARIANCE[np.ix_(~m, m)])


@pytest.mark.parametrize("block_entry_count", [20, 10**6])
def test_batched_draws_follow_the_plain_conditional_distribution(monkeypatch, block_entry_count):
    monkeypatch.setattr(_conditional_gaussian, "BLOCK_ENTRY_COUNT", block_entry_count)
    count = 20_000
    parameters = np.tile(MEAN, (count, 1)), np.tile(PRECISION, (count, 1, 1))
    draws = ConditionalGaussian(Z).complete(*parameters, np.random.default_rng(1))
    for row, row_draws in zip(Z, draws.swapaxes(0, 1), strict=True):
        m = np.isnan(row)
        assert (row_draws[:, ~m] == row[~m]).all()
        mean, covariance = compute_conditional(row, MEAN, PRECISION)
        whitened = (row_draws[:, m] - mean) @ np.linalg.inv(np.linalg.cholesky(covariance)).T
        assert_allclose(whitened.mean(axis=0), 0, atol=0.03)
        assert_allclose(whitened.T @ whitened / count, np.eye(m.sum()), atol=0.04)


def test_the_batched_e_step_equals_the_plain_one():
    completed, scatter = compute_expectations(Z, MEAN, PRECISION)
    expected_scatter = np.zeros((6, 6))
    for row, completed_row in zip(Z, completed, strict=True):
        m = np.isnan(row)
        mean, covariance = compute_conditional(row, MEAN, PRECISION)
        assert_allclose(completed_row[m], mean)
        expected_scatter[np.ix_(m, m)] += covariance
    assert_allclose(scatter, expected_scatter)


def test_parameters_have_the_moments_of_scipys_inverse_wishart():
    rng, count = np.random.default_rng(2), 20_000
    X = rng.normal(size=(15, 3)) @ [[1, 1, 0], [0, 1, 1], [0, 0, 2]]
    psi = np.array([1.0, 4, 9])
    means, roots = draw_parameters(np.tile(X, (count, 1, 1)), np.tile(psi, (count, 1)), rng)
    precisions = roots @ roots.mT
    posterior = stats.invwishart(15 + 3, 14 * np.cov(X.T) + np.diag(psi))
    assert_allclose(np.linalg.inv(precisions).mean(axis=0), posterior.mean(), atol=0.03)
    assert_allclose(np.linalg.inv(precisions).var(axis=0), posterior.var(), rtol=0.15)
    assert_allclose(means.mean(axis=0), X.mean(axis=0), atol=0.02)
    assert_allclose(np.cov(means.T), posterior.mean() / 15, atol=0.01)


def test_the_posterior_mean_matches_the_regression_estimator_under_mar():
    rng = np.random.default_rng(3)
    x = rng.normal(size=1000)
    y = np.where(x < 0.3, 0.8 * x + 0.6 * rng.normal(size=1000), np.nan)
    expected = np.polyval(np.polyfit(x[x < 0.3], y[x < 0.3], 1), x.mean())
    data = np.c_[x, y]
    states = islice(iterate_chains(data, find_linear_relations(data), 4, rng), 50, 300)
    assert np.mean([state.mean[:, 1] for state in states]) == pytest.approx(expected, abs=0.01)


def test_monotone_blocks_give_the_same_posterior_with_less_autocorrelation(monkeypatch):
    rng = np.random.default_rng(5)
    data = rng.multivariate_normal(np.zeros(3), 0.5 + 0.5 * np.eye(3), 60)
    data[data[:, 0] > 0, 1:] = data[:12, 2] = np.nan
    traces = []
    for proportion in 0.9, 0:
        monkeypatch.setattr(_monotone, "MAX_ROW_PROPORTION", proportion)
        states = islice(iterate_chains(data, find_linear_relations(data), 100, rng), 100, 200)
        traces.append(np.array([np.c_[state.mean, state.precision[:, 2]] for state in states]))
    monotone, plain = traces
    deviations = plain.std(axis=(0, 1))
    assert_allclose((monotone - plain).mean(axis=(0, 1)) / deviations, 0, atol=0.15)
    assert_allclose(monotone.std(axis=(0, 1)) / deviations, 1, atol=0.1)
    autocorrelations = [np.corrcoef(t[1:, :, 2].flat, t[:-1, :, 2].flat)[0, 1] for t in traces]
    assert autocorrelations[0] < 0.3 and autocorrelations[1] > 0.7


def test_r_hat_detects_separate_chains_and_a_common_drift():
    trace = np.random.default_rng(4).normal(size=(200, 4, 1))
    assert compute_r_hat(trace) < 1.02
    assert compute_r_hat(trace + np.array([[0], [0], [0], [2]])) > 1.2
    assert compute_r_hat(trace + np.linspace(0, 4, 200)[:, None, None]) > 1.2
