import json

import nbformat
import pytest

from mdalab.authoring.release import release_labs
from mdalab.errors import UserError
from mdalab.notebooks.master import load_master
from mdalab.notebooks.reading import read_notebook
from mdalab.notebooks.repair import repair_notebook
from mdalab.notebooks.updating import Change, update_notebook


def test_release_outside_a_checkout_is_rejected(tmp_path):
    with pytest.raises(UserError, match="checkout"):
        release_labs(tmp_path)


def test_unterminated_solution_is_rejected(tmp_path):
    role = {"solution": True, "grade": False, "locked": False, "grade_id": "a", "schema_version": 3}
    cell = nbformat.v4.new_code_cell("### BEGIN SOLUTION\nx = 1", metadata={"nbgrader": role})
    (tmp_path / "solutions" / "lab").mkdir(parents=True)
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "solutions/lab/lab.ipynb")
    with pytest.raises(UserError, match="could not generate"):
        release_labs(tmp_path)
    assert not (tmp_path / "labs").exists()


def test_raw_copy_of_labs_is_recognised_by_the_next_edition(tmp_path):
    role = {"solution": False, "grade": False, "locked": True, "grade_id": "a", "schema_version": 3}
    master_path, released_path = (
        tmp_path / name / "lab/lab.ipynb" for name in ("solutions", "labs")
    )
    master_path.parent.mkdir(parents=True)

    def release_edition(source):
        cell = nbformat.v4.new_code_cell(source, id="a", metadata={"nbgrader": role})
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), master_path)
        release_labs(tmp_path)
        return released_path.read_bytes()

    first, second = release_edition("x = 1"), release_edition("x = 2")
    assert repair_notebook(read_notebook(first), load_master(master_path)).notes == ()
    updated, changes = update_notebook(
        json.loads(first), json.loads(second), load_master(released_path, released=True)
    )
    assert [cell["source"] for cell in updated["cells"]] == ["x = 2"]
    assert changes == {Change.UPDATED: ["a"]}
