"""A column that is not a variable is rejected by name, and ordinary data are accepted."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sklearn.datasets
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from mdalab import fisher, nearest_mean, nearest_neighbour, pca, plots
from mdalab.datasets import load_decathlon, load_wine

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WINE = load_wine()
X, Y = WINE.drop(columns="cultivar"), WINE["cultivar"]
NAMES = Y.map({1: "barolo", 2: "grignolino", 3: "barbera"}).astype(str)
COUNTER = np.arange(1, 179)
SHUFFLED = np.random.default_rng(0).permutation(COUNTER)
DAYS = pd.date_range("2024-01-01", periods=178)
CLASSIFIERS = [fisher, nearest_mean, nearest_neighbour]
METHODS = [lambda X, y: pca(X), *CLASSIFIERS]


def prepend_column(name, values):
    return pd.concat([pd.DataFrame({name: values}), X], axis=1)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", SHUFFLED * 977),
        (" ID", COUNTER * 1.0),
        ("PassengerId", COUNTER),
        ("subject_id", COUNTER // 3),
        ("Unnamed: 0", SHUFFLED),
        ("__index_level_0__", SHUFFLED),
        ("rownames", COUNTER),
        ("index", SHUFFLED * 2),
        ("Row No.", COUNTER),
        ("Subject", COUNTER + 100),
        ("...1", COUNTER),
        ("", COUNTER - 1),
        ("day", DAYS),
        ("day", DAYS.date),
        ("day", DAYS.astype(str)),
        ("day", DAYS.strftime("%Y%m%d").astype(int)),
        ("duration", DAYS - DAYS[0]),
        ("price", X["alcohol"].astype(str)),
        ("price", X["alcohol"].astype(str).str.replace(".", ",")),
    ],
)
def test_column_that_is_not_a_variable_is_rejected_by_name(method, name, values):
    with pytest.raises(ValueError, match=f"Column {name!r}"):
        method(prepend_column(name, values), Y)


@pytest.mark.parametrize("read_csv", [pd.read_csv, pl.read_csv])
def test_index_saved_in_a_csv_file_is_rejected(read_csv):
    with pytest.raises(ValueError, match="identifies the rows"):
        pca(read_csv(io.StringIO(X.to_csv())))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Rank", COUNTER),
        ("year", COUNTER + 1800),
        ("time", COUNTER - 1),
        ("x", COUNTER),
        ("X", SHUFFLED),
        ("number", COUNTER % 7),
        ("index", X["alcohol"]),
        ("ID", X["alcohol"]),
        ("acid", SHUFFLED),
        ("Unnamed: 3", X["magnesium"]),
        ("population", 19_000_000 + 9973 * SHUFFLED),
        (0, COUNTER),
    ],
)
def test_ordinary_column_is_accepted(name, values):
    frame = prepend_column(name, values)
    assert_allclose(pca(frame, 2).eigenvalues, pca(frame.to_numpy(), 2).eigenvalues)


def test_small_examples_and_ranks_are_accepted():
    frame = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "number": [1, 2, 3, 4]})
    assert nearest_neighbour(frame, [0, 0, 1, 1]).predict(frame).tolist() == [0, 0, 1, 1]
    olympics = load_decathlon().query("Competition == 'OlympicG'")
    assert pca(olympics[["Rank", "Points", "100m"]]).n_components == 3


@pytest.mark.parametrize("name", ["bottle", "X"])
def test_counter_with_an_ambiguous_name_is_reported(name):
    with pytest.warns(UserWarning, match=f"{name!r} is used as a variable"):
        pca(prepend_column(name, COUNTER))


@pytest.mark.parametrize("method", CLASSIFIERS)
def test_class_label_among_the_columns_is_rejected(method):
    numeric = WINE.astype(float)
    for matrix, y, name in [
        (WINE, Y, "'cultivar'"),
        (numeric, Y, "'cultivar'"),
        (numeric, NAMES.tolist(), "'cultivar'"),
        (numeric[::30], Y[::30], "'cultivar'"),
        (numeric.to_numpy(), Y.to_numpy(), "13"),
        (numeric.to_numpy()[:100], Y.to_numpy()[:100], "13"),
    ]:
        with pytest.raises(ValueError, match=f"Column {name}"):
            method(matrix, y)


def test_pca_rejects_a_column_of_class_codes():
    with pytest.raises(ValueError, match="'target' contains class codes"):
        pca(sklearn.datasets.load_iris(as_frame=True).frame)
    assert pca(sklearn.datasets.load_diabetes(as_frame=True).frame).n_components == 11


@pytest.mark.parametrize("variant", ["Barolo", " barolo", "barolo\N{NO-BREAK SPACE}"])
def test_labels_that_differ_only_in_spelling_are_rejected(variant):
    y = [variant, *NAMES[1:]]
    for method in CLASSIFIERS:
        with pytest.raises(ValueError, match=r"y contains both .* and 'barolo'"):
            method(X, y)
    with pytest.raises(ValueError, match="groups contains both"):
        plots.scores(pca(X), groups=y)
    with pytest.raises(ValueError, match="contains both"):
        plots.confusion_matrix(["barolo"], [variant])


@pytest.mark.parametrize("classes", [["AA", "Aa", "aa"], list("abcdefghijklABC"), [0.5, 1.0, 2.5]])
def test_genotypes_letters_and_doses_are_distinct_classes(classes):
    assert set(fisher(X, np.resize(classes, 178)).classes) == set(classes)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (X["alcohol"], "continuous"),
        ([" ", *NAMES[1:]], "no label in row 0"),
        (["1", *Y[1:]], "both '1' and 1"),
        (WINE[["cultivar"]][::-1], "another order"),
    ],
)
def test_invalid_labels_are_rejected(y, message):
    with pytest.raises(ValueError, match=message):
        fisher(X, y)


@pytest.mark.parametrize("make_frame", [pl.DataFrame, pl.LazyFrame, pa.table])
def test_other_libraries_match_columns_by_name(make_frame):
    frame, reordered = (make_frame(each.to_dict("list")) for each in (X, X.iloc[:, ::-1]))
    y = make_frame({"cultivar": NAMES.tolist()})
    for method in CLASSIFIERS:
        expected = method(X, NAMES).predict(X)
        pd.testing.assert_series_equal(method(frame, y).predict(reordered), expected)
    fit = pca(frame, 2)
    pd.testing.assert_frame_equal(fit.transform(reordered), pca(X, 2).scores)
    scores = make_frame(fit.scores[["PC2", "PC1"]].to_dict("list"))
    pd.testing.assert_frame_equal(fit.inverse_transform(scores), fit.reconstruct())


@pytest.mark.parametrize("make_series", [pl.Series, pa.array, lambda y: pa.chunked_array([y])])
def test_labels_from_other_libraries_are_accepted(make_series):
    y = make_series(NAMES.tolist())
    assert fisher(X, y).predict(X).tolist() == NAMES.tolist()
    ax = plots.confusion_matrix(y, NAMES, Figure().subplots())
    assert ax.images[0].get_array().trace() == 178
    assert len(plots.scores(pca(X), Figure().subplots(), groups=y).collections) == 3
