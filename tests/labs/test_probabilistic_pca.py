"""Lab 11: the numbers in its prose, and its functions against SciPy and scikit-learn."""

import numpy as np
import pytest
from scipy import stats
from sklearn.decomposition import PCA

import mdalab
from mdalab.checks import CheckFailed
from mdalab.exercises.probabilistic_pca import check
from mdalab.explorers.probabilistic_pca import compare_denoisers, draw_chain_noise, trace_chain
from tests.labs.masters import get_variables_after, read_bold_numbers

LAB = "11_probabilistic_pca"


@pytest.fixture(scope="module")
def master():
    return get_variables_after(LAB, "library_call")


def test_ozone_data_and_slopes_match_their_description(master):
    assert (master.ozone.shape, len(master.complete_days)) == ((112, 11), 34)
    assert len(master.weather[["maxO3", "T12", "maxO3v"]].dropna()) == 82
    slopes, variances = np.array(list(master.fits.values()))[:, :, 1].T
    margins = 1.96 * np.sqrt(variances)
    assert slopes[2:] == pytest.approx(4.3, abs=0.15)
    assert margins[2:] == pytest.approx(1, abs=0.1)
    assert margins[0] > 1.4 * margins[2]
    assert 1 < margins[1] / margins[2] < 1.15
    assert master.estimates[:, 1].mean() == pytest.approx(slopes[2], abs=0.25)  # the library's


def test_model_covariance_matches_scikit_learn(master):
    actual = master.build_covariance(*master.fit_ppca(master.complete_days, 2))
    assert actual == pytest.approx(PCA(2).fit(master.complete_days).get_covariance() * 33 / 34)


def test_library_shrinks_more_than_the_exercise(master):
    X = master.complete_days
    assert (
        mdalab.denoise_pca(X, 2).var(axis=0).sum() < master.denoise_matrix(X, 2).var(axis=0).sum()
    )


def test_parameter_draws_follow_the_stated_distributions(master):
    rng, X, psi = np.random.default_rng(0), master.complete_days[:6, :3], np.array([1.0, 2, 3])
    expected = stats.invwishart(6 + 3, 5 * np.cov(X.T) + np.diag(psi)).rvs(2000, rng)
    actual = np.array([master.draw_covariance(X, psi, G) for G in rng.normal(size=(2000, 9, 3))])
    assert stats.ks_2samp(actual[:, 2, 1], expected[:, 2, 1]).pvalue > 0.01
    scales = [master.draw_prior_scales(np.diag(psi), G)[2] for G in rng.normal(size=(2000, 5, 3))]
    assert stats.kstest(scales, stats.gamma(5 / 2, scale=2 / (3 + 1)).cdf).pvalue > 0.01


def test_shrinkage_gains_more_as_the_noise_grows(master):
    explorer = compare_denoisers(master.denoise_matrix)
    truncated, shrunk = np.transpose([read_bold_numbers(explorer, sigma=s) for s in (0.2, 1, 3)])
    assert truncated[0] == pytest.approx(shrunk[0], abs=0.011)
    assert (np.diff(truncated - shrunk) > 0).all()


def test_best_rank_is_below_the_true_rank_under_strong_noise(master):
    explorer = compare_denoisers(master.denoise_matrix)
    (ax,) = explorer.figure.axes
    explorer.frame(ax, sigma=3.0)
    assert all(np.argmin(line.get_ydata()) + 1 < 3 for line in ax.lines[-2:])


def test_chain_mixes_slowly_when_most_values_are_hidden(master):
    explorer = trace_chain(master.pairs, master.augment_data)
    correlation, autocorrelation = read_bold_numbers(explorer, percent=20, iteration=2)
    assert correlation > 0.75
    assert autocorrelation < 0.3
    correlation, autocorrelation = read_bold_numbers(explorer, percent=90, iteration=2)
    assert correlation < 0.4
    assert autocorrelation > 0.8


def test_low_rank_interval_excludes_the_truth_and_the_repair_contains_it(master):
    cell = get_variables_after(LAB, "low_rank_by_you")
    assert cell.estimates[1] + 1.96 * np.sqrt(cell.totals[1]) < 0.7
    chain = master.augment_data(cell.X, *draw_chain_noise(np.random.default_rng(0), 100, 1000, 6))
    estimates, totals = master.pool_regression(master.thin_chain(chain, 20, 4)[:, :, :3])
    assert abs(estimates[1] - 0.7) < 1.96 * np.sqrt(totals[1])
    assert mdalab.choose_dimensions(cell.X).best in (1, 2)


def test_slope_figure_fits_a_small_matrix_with_the_exact_covariance():
    """A correct fit_ppca may compute the full SVD, whose U has n² entries."""
    cell = get_variables_after(LAB, "imputation_slopes")
    assert cell.exact_sample.shape == (12, 6)
    assert np.cov(cell.exact_sample.T, ddof=0) == pytest.approx(cell.ar_covariance)


def test_coverage_figure_matches_its_description(master):
    low_rank, augmented = master.covered_counts[::2], master.covered_counts[1::2]
    assert min(low_rank[0], *augmented) >= 26
    assert 5 < low_rank[1] < 15
    assert low_rank[2] == 0


def test_coverage_of_a_calibrated_interval_is_rarely_below_26_of_30():
    assert stats.binom(30, 0.95).cdf(25) < 0.02


@pytest.mark.parametrize("hand_mean", [21.0, 21.2, 21.5])
def test_hand_conditional_rejects_a_nearby_mean(hand_mean):
    with pytest.raises(CheckFailed):
        check("hand_conditional", hand_mean, 0.25)


@pytest.mark.parametrize("offset", [0, 1])
def test_thinning_must_count_from_the_burn_in(offset):
    def thin_chain(chain, burn_in, step):
        return [chain[t] for t in range(burn_in, len(chain)) if (t + offset) % step == 0]

    with pytest.raises(CheckFailed):
        check("thin_chain", thin_chain)


def test_omitted_prior_is_diagnosed():
    def draw_covariance(completed, psi, noise):
        L = np.linalg.cholesky((len(completed) - 1) * np.cov(completed.T))
        return L @ np.linalg.inv(noise.T @ noise) @ L.T

    with pytest.raises(CheckFailed, match="left out the prior"):
        check("draw_covariance", draw_covariance)
