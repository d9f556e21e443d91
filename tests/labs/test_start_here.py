"""The start page's quiz and glossary, and the glossary's scikit-learn equivalents."""

import re
import shutil
from urllib.parse import urlsplit

import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import mdalab
from mdalab.authoring.start_page import START_LAB
from mdalab.exercises.probabilistic_pca import lab as probabilistic_pca
from mdalab.paths import LABS, SOLUTIONS
from tests.jupyter import open_notebook, run_all_cells

GLOSSARY = (SOLUTIONS / START_LAB / "glossary.md").read_text(encoding="utf-8")
WINE = mdalab.datasets.load_wine().to_numpy(float)
X, y, X_NEW = WINE[::2, :13], WINE[::2, 13], WINE[1::2, :13]


def list_equivalents():
    """The term, the mdalab expression and the scikit-learn expression of each row that has both."""
    tables = GLOSSARY[GLOSSARY.index("### PCA") : GLOSSARY.index("### Missing values")]
    return re.findall(r"^\| ([^|]+) \| `([^`]+)` \| `([^`]+)` \|", tables, re.MULTILINE)


@pytest.mark.parametrize(("term", "mdalab_code", "sklearn_code"), list_equivalents())
def test_glossary_expressions_are_equal(term, mdalab_code, sklearn_code):
    classes = PCA, LinearDiscriminantAnalysis, KNeighborsClassifier, NearestCentroid, MinMaxScaler
    Z = StandardScaler().fit_transform(X)
    namespace = {cls.__name__: cls for cls in classes} | {"np": np, "mdalab": mdalab}
    namespace |= {"X": X, "y": y, "X_new": X_NEW, "Z": Z, "n": len(X), "S": 3}
    namespace |= {"fit": mdalab.pca(X, 3, scale=True), "model": PCA(3).fit(Z)}
    # Both libraries make the largest entry of an axis positive.
    assert eval(mdalab_code, namespace) == pytest.approx(eval(sklearn_code, namespace)), term


def test_every_row_with_two_expressions_is_found():
    assert len(list_equivalents()) == 10


def test_unscaled_pca_needs_no_factor():
    fit, model = mdalab.pca(X, 3), PCA(3).fit(X)
    assert fit.eigenvalues == pytest.approx(model.explained_variance_)
    assert fit.scores == pytest.approx(model.transform(X))


def test_probabilistic_pca_differs_from_scikit_learn_by_the_divisor():
    W, sigma2 = probabilistic_pca["fit_ppca"](X, 3)
    model, factor = PCA(3).fit(X), (len(X) - 1) / len(X)
    assert sigma2 == pytest.approx(model.noise_variance_ * factor)
    assert W @ W.T + sigma2 * np.eye(13) == pytest.approx(model.get_covariance() * factor)


def test_quiz_and_glossary_work_offline_in_jupyterlab(browser, jupyterlab, tmp_path):
    path = shutil.copytree(LABS / START_LAB, tmp_path / START_LAB) / f"{START_LAB}.ipynb"
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [c for c in notebook.cells if c.id in ("title", "setup", "quiz_numpy")]
    nbformat.write(notebook, path)
    external_urls = []

    def block_request(route):
        external_urls.append(route.request.url)
        route.abort()

    with open_notebook(browser, jupyterlab(path)) as page:
        page.route(lambda url: urlsplit(url).hostname != "127.0.0.1", block_request)
        run_all_cells(page)
        question = page.locator(".Quiz").first
        question.locator("input").first.focus()
        explanations = set()
        for key in ("Space", "ArrowDown", "ArrowDown"):
            page.keyboard.press(key)
            explanations.add(question.locator(".Feedback").inner_text())
        assert sorted(text[:1] for text in explanations) == ["✓", "✗", "✗"]

        page.evaluate("jupyterapp.shell.currentWidget.context.save()")
        page.goto(jupyterlab(path))
        question.get_by_text("It raises an error").click()
        expect(question.locator(".Feedback")).to_contain_text("Correct")

        page.get_by_role("link", name="glossary").click()
        glossary = page.locator(".jp-MarkdownViewer")
        glossary.locator("td mjx-container").first.wait_for()
        assert glossary.locator("mjx-merror").count() == 0
        page.locator(".lm-TabBar-tab", has_text=path.name).last.click()
    assert external_urls == []
