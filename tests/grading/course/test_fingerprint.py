import shutil

import pytest

from mdalab import paths
from mdalab.files import list_files
from mdalab.grading.course.fingerprint import compute_grader_fingerprint, compute_master_fingerprint
from mdalab.notebooks.master import load_master
from tests.grading.synthetic_course import build_cell, build_master_cells, serialize_notebook


def test_master_fingerprint_depends_on_tests_points_and_data(tmp_path):
    def compute_fingerprint(source="assert x", points=1):
        cells = [build_cell("x", "x = 1", solution=True), build_cell("t", source, points=points)]
        (tmp_path / "sheet.ipynb").write_bytes(serialize_notebook(cells))
        return compute_master_fingerprint(load_master(tmp_path / "sheet.ipynb"))

    original = compute_fingerprint()
    edited = [compute_fingerprint(points=2), compute_fingerprint("assert x == 1")]
    assert compute_fingerprint() == original
    (tmp_path / "data.csv").write_text("1", encoding="utf-8")
    edited.append(compute_fingerprint())
    (tmp_path / "helpers.ipynb").write_bytes(serialize_notebook([build_cell("h", "y = 1")]))
    assert len({original, *edited, compute_fingerprint()}) == 5


@pytest.mark.parametrize(
    "package", ["exercises", "checks", "methods", "notebooks", "grading/execution"]
)
def test_editing_an_exercise_or_the_grader_changes_the_grader_fingerprint(
    tmp_path, monkeypatch, package
):
    shutil.copytree(paths.PACKAGE / package, tmp_path / package)
    monkeypatch.setattr(paths, "PACKAGE", tmp_path)
    compute_uncached = compute_grader_fingerprint.__wrapped__
    original = compute_uncached()
    assert compute_uncached() == original
    deepest_module = max(list_files(tmp_path).values(), key=lambda path: len(path.parts))
    deepest_module.write_bytes(deepest_module.read_bytes() + b"# edited\n")
    assert compute_uncached() != original


def test_master_fingerprint_is_stable_across_versions(tmp_path):
    """A different value here would regrade every course on upgrade."""
    (tmp_path / "sheet.ipynb").write_bytes(serialize_notebook(build_master_cells()))
    (tmp_path / "data.csv").write_text("1", encoding="utf-8")
    assert (
        compute_master_fingerprint(load_master(tmp_path / "sheet.ipynb")) == "efbc1d44c36dadef6306"
    )
