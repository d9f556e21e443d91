import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.patches import Ellipse
from matplotlib.text import Text
from numpy.testing import assert_allclose, assert_array_equal

import mdalab
from mdalab import datasets, plots
from mdalab.plots.naming import label_points
from mdalab.plots.uncertainty import confidence_ellipse

ORANGE = datasets.load_orange()


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_gap_map_shows_each_missing_value():
    ax = plots.gap_map(ORANGE.rename(columns={"Acid": "$\\oops$"}))
    ax.figure.canvas.draw()  # a name is text, not a formula
    assert_array_equal(ax.images[0].get_array(), ORANGE.isna())
    assert ax.get_title() == "19 of 96 values are missing (20%)"


def test_gap_map_sorts_and_bins_many_rows():
    X = np.ones((5000, 2))
    X[::2, 1] = np.nan
    assert_allclose(plots.gap_map(X).images[0].get_array()[:, 1], 0.5)
    assert_array_equal(plots.gap_map(X, sort=True).images[0].get_array()[[0, -1], 1], [1, 0])


def test_criterion_curves_share_an_axes():
    gcv, acv = (mdalab.choose_dimensions(ORANGE, method=method) for method in ("gcv", "acv"))
    ax = plots.criterion_curve(gcv)
    assert plots.criterion_curve(acv, ax) is ax
    first, second = ax.get_lines()
    assert_allclose(first.get_ydata(), [*gcv.criterion[:5], np.nan])
    assert first.get_label() == "GCV: S = 2" and first.get_marker() != second.get_marker()


def test_category_map_draws_and_labels_every_category():
    result = mdalab.mca(datasets.load_vnf().dropna(), 3)
    ax = plots.category_map(result, components=(0, 2))
    drawn = np.vstack([each.get_offsets() for each in ax.collections])
    assert_allclose(drawn, result.categories.iloc[:, [0, 2]])
    labelled = {text.get_text(): text.xy for text in ax.texts}
    assert len(labelled) == 35
    assert_allclose(labelled["Q7.1=2"], result.categories.loc["Q7.1", "2"].iloc[[0, 2]])
    with pytest.raises(ValueError, match=r"in \[0, 2\]"):
        plots.category_map(result, components=(1, 3))


@pytest.mark.parametrize("level", [0.5, 0.95])
def test_ellipse_covers_its_level_of_normal_points(level):
    points = np.random.default_rng(0).normal(size=(4000, 2)) @ [[3, 1], [0, 0.4]] + 5
    unit = confidence_ellipse(points, level).get_patch_transform().inverted().transform(points)
    assert np.mean(np.linalg.norm(unit, axis=1) < 1) == pytest.approx(level, abs=0.02)


@pytest.mark.parametrize("S", [1, 2])
def test_ellipses_and_clouds_draw_the_placement(S):
    result = mdalab.multiple_impute(ORANGE, S, n_draws=10, seed=0)
    placement = result.place("procrustes")
    ax = plots.row_ellipses(result, method="procrustes", rows=[0, 4])
    centres = [patch.center for patch in ax.patches if isinstance(patch, Ellipse)]
    assert_allclose(centres, placement.row_draws[:, [0, 4]].mean(axis=0))
    assert [text.get_text() for text in ax.texts] == ["1", "5"]
    clouds = plots.variable_clouds(result, method="procrustes").collections
    assert_allclose(
        [each.get_offsets() for each in clouds], placement.variable_draws.swapaxes(0, 1)
    )


def test_labels_of_coincident_points_do_not_overlap():
    ax = plt.subplots()[1]
    ax.set(xlim=(-1, 1), ylim=(-1, 1))
    label_points(ax, np.full((6, 2), 0.1), [f"name {i}" for i in range(6)])
    ax.figure.canvas.draw()
    boxes = [Text.get_window_extent(text) for text in ax.texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 6
