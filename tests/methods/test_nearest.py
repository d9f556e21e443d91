import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from mdalab import nearest_mean, nearest_neighbour, pca
from mdalab.datasets import load_wine


def test_wine_figures():
    X, y = load_wine().iloc[:, :13], load_wine()["cultivar"]
    scores = [pca(X, S, scale="range").scores for S in range(1, 14)]
    correct_counts = [(nearest_mean(T, y).predict(T) == y).sum() for T in scores]
    assert correct_counts == [145, 171, 171, 170, 170] + [173] * 8


@pytest.mark.parametrize(
    ("fit_rule", "reference"),
    [(nearest_mean, NearestCentroid()), (nearest_neighbour, KNeighborsClassifier(1))],
)
def test_nearest_rules_agree_with_scikit_learn(fit_rule, reference):
    rng = np.random.default_rng(2)
    (X, new), y = rng.normal(size=(2, 60, 4)), rng.choice(["<b>", "a", "c"], 60)
    rule = fit_rule(X + 1e8, y)
    assert (rule.predict(new + 1e8) == reference.fit(X, y).predict(new)).all()
    assert "&lt;b&gt;" in rule._repr_html_() and "<b>" not in rule._repr_html_()


def test_distances_are_accurate_beside_a_column_of_very_large_values():
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(2, 60, 3))
    X[:, 0], new[:, 0] = rng.choice([0, 999_999_999], (2, 60))
    rule = nearest_neighbour(X, np.arange(60))
    assert_allclose(rule.distances(new), cdist(new, X), rtol=1e-9)
    assert not rule.distances(X).diagonal().any()
