from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

from mdalab import famd, mca, mfa, pca, plots
from mdalab.datasets import load_decathlon, load_orl, load_wine
from mdalab.methods.eigenfaces import train_recogniser
from mdalab.plots.faces import face, identification

DECATHLON = load_decathlon()
FIT = pca(DECATHLON.iloc[:, :10], scale=True)


@pytest.fixture
def ax():
    return Figure((6, 5), layout="constrained").subplots()


def test_scree_draws_ratios_and_their_cumulative_sum(ax):
    assert plots.scree(FIT, ax) is ax
    assert_allclose([bar.get_height() for bar in ax.patches], FIT.explained_ratio)
    assert ax.lines[0].get_ydata()[-1] == pytest.approx(1)


def test_scores_draws_each_group(ax):
    plots.scores(FIT, ax, groups=DECATHLON["Competition"], components=(0, 2))
    assert_allclose(ax.collections[0].get_offsets(), FIT.scores.iloc[:13, [0, 2]])
    assert "component 3" in ax.get_ylabel()


@pytest.mark.parametrize("fit", [FIT, pca(load_wine().iloc[:, :13], scale=True)])
def test_names_on_the_circle_do_not_overlap(ax, fit):
    plots.correlation_circle(fit, ax).figure.draw_without_rendering()
    assert {text.get_text() for text in ax.texts} == set(fit.loadings.index)
    boxes = [text.get_window_extent().padded(-1) for text in ax.texts if text.arrow_patch is None]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_confusion_has_true_classes_as_rows_and_keeps_labels_as_text(ax):
    plots.confusion_matrix(["a", "a", "b"], ["a", "b", "$^$"], ax).figure.draw_without_rendering()
    assert ax.images[0].get_array().tolist() == [[0, 0, 0], [0, 1, 1], [1, 0, 0]]


def test_an_eigenface_has_zero_as_mid_grey(ax):
    assert face([[-0.02, 0, 0.01]], ax).images[0].get_array().tolist() == [[0, 0.5, 0.75]]


def test_an_image_is_shown_beside_the_identified_person(ax):
    train, test = load_orl()[:50].split()
    model = train_recogniser(train.images, train.person)
    identification(model, model.identify(test.images[7]), ax)
    assert [text.get_text() for text in ax.texts] == ["your image"] + ["s2"] * 5
    assert_allclose(ax.images[0].get_array()[-112:, :92], np.divide(test.images[7], 255))


@pytest.mark.parametrize("fit", [FIT, famd(DECATHLON), mca(DECATHLON.iloc[:, :4].rank() > 20)])
def test_biplot_inner_products_are_proportional_to_the_rank_two_fit(fit, ax):
    plots.biplot(fit, ax, names=False)
    points, arrows = ax.collections
    expected = fit.scores.to_numpy()[:, :2] @ fit.components.to_numpy()[:2]
    actual = np.asarray(points.get_offsets()) @ np.array([arrows.U, arrows.V])
    assert_allclose(np.sort(actual) / actual.max(), np.sort(expected) / expected.max(), atol=1e-10)
    assert len(ax.texts) == fit.components.shape[1]


def test_partial_points_are_drawn_for_the_selected_rows(ax):
    fit = mfa(
        DECATHLON.iloc[:, :10], {"day 1": DECATHLON.columns[:5], "day 2": DECATHLON.columns[5:10]}
    )
    plots.partial_points(fit, ax, rows="Karpov", components=(0, 2))
    for points, expected in zip(ax.collections[2::2], fit.partial_scores.values(), strict=True):
        assert_allclose(points.get_offsets(), expected.loc[["Karpov"], ["PC1", "PC3"]])
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["day 1", "day 2"]
    with pytest.raises(ValueError, match="rows contains 'absent'"):
        plots.partial_points(fit, ax, rows=["absent"])
    with pytest.raises(ValueError, match="result of mfa, got a PCA"):
        plots.partial_points(FIT, ax)
