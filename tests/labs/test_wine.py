"""The numbers that lab 03 states, from the master's functions."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from mdalab.authoring.synthetic import read_lab
from mdalab.datasets import load_wine
from mdalab.explorers.wine import PRESET_ROWS, name_that_wine
from tests.labs.course import build_namespace
from tests.labs.masters import execute_cells, get_variables_after

LAB = "03_wine"
answers = build_namespace(LAB)
table = load_wine()
X, y = table.iloc[:, :13].to_numpy(), table["cultivar"].to_numpy(int) - 1
folds = answers["stratified_folds"](y, 5)


def test_resubstitution_counts():
    predictions = [answers["classify"](X, y, X, S, "min-max") for S in range(1, 14)]
    assert [np.sum(p == y) for p in predictions] == [145, 171, 171, 170, 170] + [173] * 8
    for predicted in predictions[:2]:
        counts = answers["confusion"](y, predicted, 3)
        assert counts[0, 2] == counts[2, 0] == 0


def test_raw_data_match_their_description():
    assert np.bincount(y).tolist() == [59, 71, 48]
    assert np.flatnonzero(y == 0).max() < len(np.array_split(y, 3)[0])
    for column in X.T:
        assert np.count_nonzero(np.diff(y[np.argsort(column)])) > 2  # the classes overlap
    raw = PCA().fit(X)
    assert raw.explained_variance_ratio_[0] == pytest.approx(0.998, abs=5e-4)
    assert table.columns[np.abs(raw.components_[0]).argmax()] == "proline"


def test_explorer_classifies_the_borderline_wine_and_a_typing_error():
    steps = [answers[name] for name in ("min_max", "pca_scores", "class_means", "distances")]
    explorer = name_that_wine(X, y, list(table.columns[:13]), *steps)
    preset = explorer.children[0].children[0].children[0]
    preset.value = 68
    assert (
        "cultivar 2</b>. Distances to the class means: 0.75, 0.39, 0.47." in explorer.caption.value
    )
    assert (preset.value, explorer.controls["proline"].value) == (68, 750)
    explorer.controls["proline"].value = 7500
    assert (
        "cultivar 1</b>. Distances to the class means: 2.01, 2.71, 2.57." in explorer.caption.value
    )
    assert preset.label == "your own values"
    assert "cuts long bars" not in explorer.caption.value

    Z = answers["min_max"](X, X)
    T = answers["pca_scores"](Z, Z, 2)
    nearest, second, _ = np.sort(answers["distances"](T, answers["class_means"](T, y))).T
    assert min(PRESET_ROWS, key=lambda row: second[row] - nearest[row]) == 68
    assert 0.53 < nearest.max() < 0.54


@pytest.fixture(params=[None, 11, 12], ids=["notebook seed", "seed 11", "seed 12"])
def reseed(request, monkeypatch):
    """Use the notebook's seeds, then others: each conclusion must hold for any seed."""
    if request.param:
        generator = np.random.default_rng

        def create_reseeded_generator(seed):
            return generator(request.param if isinstance(seed, int) else seed)

        monkeypatch.setattr(np.random, "default_rng", create_reseeded_generator)


@pytest.mark.usefixtures("reseed")
def test_both_leaks_inflate_accuracy_on_a_small_training_set():
    variables = execute_cells(LAB, "setup", "leaks_by_size")
    both_leaks, preprocessing_leak, no_leak = variables["curves"]
    assert (both_leaks > preprocessing_leak).all() and (preprocessing_leak > no_leak).all()
    assert (both_leaks - no_leak)[-1] < (both_leaks - no_leak)[0] / 3
    assert variables["curves"][:, 1] == pytest.approx([98, 94, 88], abs=2)


@pytest.mark.usefixtures("reseed")
def test_removing_each_leak_lowers_the_accuracy():
    variables = execute_cells(LAB, "setup")
    cell = next(c for c in read_lab(LAB, solved=True).cells if c.id == "leaks_by_you").source
    held_out_source = cell.replace("tested_on = training", "tested_on = test")
    no_leak = held_out_source.replace("fitted_on = everything", "fitted_on = training")
    rates = []
    for source in (cell, held_out_source, no_leak):
        exec(source, variables)
        rates.append(100 * np.mean(variables["rates"]))
    assert rates == pytest.approx([98, 93.5, 88], abs=2.2)


def test_other_wines_improve_the_axes_nearly_as_much_as_the_test_wines():
    rng, rates = np.random.default_rng(0), np.zeros(3)
    for _ in range(200):
        train = np.concatenate([rng.permutation(np.flatnonzero(y == c))[:3] for c in range(3)])
        test, unused_rows = np.array_split(rng.permutation(np.delete(np.arange(178), train)), 2)
        for index, rows in enumerate([train, np.r_[train, unused_rows], np.r_[train, test]]):
            Z = answers["min_max"](X[rows], X)
            T = answers["pca_scores"](Z[rows], Z, 2)
            distances = answers["distances"](T[test], answers["class_means"](T[train], y[train]))
            rates[index] += np.mean(distances.argmin(axis=1) == y[test])
    training_only, with_unused, with_test = rates
    assert with_unused - training_only > 0.7 * (with_test - training_only) > 0


@pytest.mark.usefixtures("reseed")
def test_shuffled_folds_usually_choose_two_components():
    variables = execute_cells(LAB, "setup", "other_folds")
    assert [np.bincount(selected).argmax() for selected in variables["chosen_S"].values()] == [2, 2]
    assert np.mean(variables["counts_at_2"]) == pytest.approx(171, abs=1)


def test_library_call_returns_the_original_cultivar_labels():
    predicted = get_variables_after(LAB, "library_call").predicted
    by_label = answers["classify"](X[::2], y[::2], X[1::2], 2, "min-max")
    assert list(predicted) == list(by_label + 1)


@pytest.mark.parametrize(
    ("scaling", "scaler", "S", "correct_count"),
    [
        ("min-max", MinMaxScaler(), 5, 171),
        ("z-score", StandardScaler(), 2, 172),
        ("none", None, 1, 129),
    ],
)
def test_cross_validation_agrees_with_scikit_learn(scaling, scaler, S, correct_count):
    predictions = [answers["cross_validate"](X, y, folds, s, scaling) for s in range(1, 14)]
    rates = np.array([answers["recognition_rate"](y, predicted) for predicted in predictions])
    assert answers["simplest_S"](rates, 178) == S
    assert round(178 * rates[S - 1]) == correct_count
    pipeline = make_pipeline(scaler, PCA(S), NearestCentroid())
    assert (
        cross_val_predict(pipeline, X, y, cv=PredefinedSplit(folds)) == predictions[S - 1]
    ).all()


def test_the_worked_examples_in_the_statements():
    assigned_folds = answers["stratified_folds"](np.array([1, 0, 0, 1, 0, 1, 1]), 2)
    assert assigned_folds.tolist() == [0, 0, 1, 1, 0, 0, 1]
    standard_error = np.std(np.arange(178) < 171) / np.sqrt(178)
    assert round(standard_error, 3) == 0.015
    assert 2 < 178 * standard_error < 3


def test_cross_validated_accuracy_is_close_to_the_training_accuracy():
    variables = get_variables_after(LAB, "cross_validated_rate")
    accuracy = np.mean(variables.held_out == y)
    assert accuracy == pytest.approx(0.95, abs=0.01)
    assert accuracy == pytest.approx(np.mean(variables.on_training_set == y), abs=0.02)


def test_keeping_every_component_equals_the_nearest_mean_without_pca():
    pipeline = make_pipeline(MinMaxScaler(), NearestCentroid()).fit(X[::2], y[::2])
    assert (answers["classify"](X[::2], y[::2], X, 13, "min-max") == pipeline.predict(X)).all()


def test_two_folds_give_a_lower_accuracy_than_ten_on_few_wines():
    rng, accuracy_sums = np.random.default_rng(0), {2: 0, 10: 0}
    for _ in range(60):
        rows = np.concatenate([rng.permutation(np.flatnonzero(y == c))[:10] for c in range(3)])
        for k in accuracy_sums:
            sample_folds = answers["stratified_folds"](y[rows], k)
            predicted = answers["cross_validate"](X[rows], y[rows], sample_folds, 2, "min-max")
            accuracy_sums[k] += np.mean(predicted == y[rows])
    assert accuracy_sums[2] < accuracy_sums[10]
