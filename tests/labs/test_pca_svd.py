"""The numbers that lab 02 states, from the master's functions."""

import numpy as np
import pytest

from mdalab.checks import CheckFailed
from mdalab.datasets import load_decathlon
from mdalab.exercises.pca_svd import check
from mdalab.explorers.pca_svd import change_the_units, spoil_a_result, walk_the_circle
from tests.labs.course import build_namespace
from tests.labs.masters import read_bold_numbers

LAB = "02_pca_svd"
answers = build_namespace(LAB)
decathlon = load_decathlon()
X = decathlon.iloc[:, :10].to_numpy()
athletes, events = list(decathlon.index), list(decathlon.columns[:10])
Z = answers["standardise"](X)
eigenvalues, K = answers["principal_axes"](Z)
K = K * np.sign(K[:, [events.index("Shot.put")]])
T = answers["to_scores"](X, X.mean(axis=0), X.std(axis=0, ddof=1), K)


def test_the_eigenvalues_of_the_standardised_events():
    assert eigenvalues[:3] == pytest.approx([3.2719, 1.7371, 1.4049], abs=5e-5)
    assert answers["components_for"](eigenvalues, 0.8) == 5
    assert eigenvalues[:2].sum() / 10 == pytest.approx(0.5, abs=0.005)


@pytest.mark.parametrize(("angle", "variance"), [(27, 6), (117, 1)])
def test_gradient_is_parallel_to_w_at_the_eigenvectors(angle, variance):
    explorer = walk_the_circle([[5, 2], [2, 2]])
    assert read_bold_numbers(explorer, angle=angle) == [variance]
    w = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    assert [[5, 2], [2, 2]] @ w == pytest.approx(variance * w, abs=0.05)


def test_units_determine_the_first_unscaled_component():
    explorer = change_the_units(X, events, answers["principal_axes"])
    for event, factor, explained_ratio, dominant_event in [
        ("1500m", 1, "79.7%", "1500m"),
        ("1500m", 1 / 60, "64.4%", "Javeline"),
        ("Pole.vault", 1000, "99.8%", "Pole.vault"),
    ]:
        read_bold_numbers(explorer, column=events.index(event), factor=factor)
        assert f"<b>{explained_ratio}</b>" in explorer.caption.value
        assert f"<b>{dominant_event}</b>" in explorer.caption.value


def test_only_the_standardised_component_correlates_with_the_points():
    raw = X @ answers["principal_axes"](X)[1][0]
    correlations = np.corrcoef([decathlon["Points"], raw, T[:, 0]])[0, 1:]
    assert np.abs(correlations) == pytest.approx([0.20, 0.96], abs=0.005)


def test_scaling_by_measurement_error_is_best_for_every_seed():
    errors = np.array([0.2, 0.3, 2.0, 3.0])
    for rng in map(np.random.default_rng, range(50)):
        truth = rng.normal(20, 1, size=200)
        readings = truth[:, None] + errors * rng.normal(size=(200, 4))
        matrices = [readings, answers["standardise"](readings), readings / errors]
        fits = [answers["principal_axes"](matrix) for matrix in matrices]
        scores = [matrix @ axes[0] for matrix, (_, axes) in zip(matrices, fits, strict=True)]
        raw, standardised, by_error = np.abs(np.corrcoef([truth, *scores])[0, 1:])
        assert raw + 0.2 < standardised < by_error
        assert np.abs(fits[0][1][0]).argmax() == errors.argmax()
        assert fits[2][0][0] > 20 and fits[2][0][1:] == pytest.approx(1, abs=0.4)


def test_scores_and_loadings_match_the_model_answer():
    assert {athletes[i] for i in np.argsort(-T[:, 0])[:3]} == {"Sebrle", "Clay", "Karpov"}
    assert decathlon.loc[["Sebrle", "Clay", "Karpov"], "Rank"].tolist() == [1, 2, 3]
    assert athletes[T[:, 1].argmax()] == "Casarsa"
    loadings = answers["factor_loadings"](eigenvalues, K, np.ones(10))
    assert loadings == pytest.approx(np.corrcoef(X.T, T.T)[:10, 10:])
    assert {events[j] for j in np.argsort(-loadings[:, 1])[:4]} == {
        "Shot.put",
        "Discus",
        "400m",
        "1500m",
    }
    pair = [events.index("Pole.vault"), events.index("1500m")]
    assert (np.square(loadings[pair, :2]).sum(axis=1) < 0.25).all()
    assert np.corrcoef(X[:, pair].T)[0, 1] == pytest.approx(0.25, abs=0.005)


def test_contribution_of_casarsa_and_squared_cosines_of_terek():
    assert answers["row_contributions"](T)[athletes.index("Casarsa"), 1] == pytest.approx(
        0.2, abs=0.01
    )
    terek = athletes.index("Terek")
    assert answers["squared_cosines"](Z, K[:2])[terek].sum() < 0.1
    assert np.linalg.norm(Z[terek]) > np.median(np.linalg.norm(Z, axis=1))


def test_the_svd_agrees_with_the_eigenvectors():
    U, d, _ = np.linalg.svd(Z, full_matrices=False)
    assert answers["from_svd"](U, d)[0] == pytest.approx(eigenvalues)
    assert answers["low_rank"](Z, 2) == pytest.approx(Z - answers["residuals"](Z, K[:2]))


def test_q_detects_a_sprint_error_and_t2_a_high_jump_error():
    explorer = spoil_a_result(X, athletes, events, eigenvalues[:5], K[:5], answers["t2_and_q"])
    assert explorer.controls["row"].label == "Karpov"
    assert read_bold_numbers(explorer) == [10.5, 8.0, 1.9]
    assert read_bold_numbers(explorer, error=4) == [11.55, 8.9, 11.6]
    assert X[:, 0].max() > 11.55
    assert read_bold_numbers(explorer, column=events.index("High.jump"))[1:] == [26.9, 3.0]


def test_largest_variance_accepts_a_rounded_eigenvector_but_not_the_gradient_direction():
    w = np.array([0.45, 0.89])
    check("hand_variance", [3.6, 5.2], 6, w @ [[3, 2], [2, 6]] @ w)
    with pytest.raises(CheckFailed, match=r"variance along\sΣw"):
        check("hand_variance", [3.6, 5.2], 6, 6.9)


def test_quiz_claims_about_modified_data():
    def fit_correlation_pca(matrix):
        return answers["principal_axes"](answers["standardise"](matrix))

    with_copies = np.column_stack([Z, *[Z[:, events.index("1500m")]] * 4])
    scores = with_copies @ fit_correlation_pca(with_copies)[1][0]
    assert abs(np.corrcoef(scores, with_copies[:, -1])[0, 1]) > 0.95
    assert fit_correlation_pca(X * [-1, *[1] * 9])[0] == pytest.approx(eigenvalues)
    rng = np.random.default_rng(0)
    assert answers["components_for"](fit_correlation_pca(rng.normal(size=(3000, 10)))[0], 0.8) == 8
    assert np.sum(fit_correlation_pca(rng.normal(size=(20, 500)))[0] > 1e-8) == 19
    assert answers["t2_and_q"](Z, eigenvalues, K)[1] == pytest.approx(0)
