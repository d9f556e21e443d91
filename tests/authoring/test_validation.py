import pytest

from mdalab.authoring import validate_lab
from mdalab.errors import UserError
from tests.authoring.tiny_lab import (
    MODULE,
    build_answer_cell,
    build_cells,
    build_locked_cell,
    write_lab,
)


def assert_faults(directory, expected):
    """`expected` has a cell id and a part of the message for each fault."""
    faults = validate_lab(directory)
    assert [fault.cell_id for fault in faults] == [cell_id for cell_id, _ in expected], faults
    for fault, (_, text) in zip(faults, expected, strict=True):
        assert text in str(fault)


def test_wrong_solution_failing_cell_and_free_points_name_their_cells(tmp_path):
    cells = build_cells()
    cells["ranges"] = build_locked_cell("ranges", "def ranges(X):\n    return np.ptp(X, 0)")
    cells["widest"] = build_answer_cell("widest", "ranges(X).min()")
    cells["figure"] = build_locked_cell("figure", "print(typo)")
    cells["figure"]["metadata"]["tags"] = ["illustration"]
    expected = [
        ("figure", "20_spread/20_spread.ipynb, cell 9 (figure): It fails with the solution. NameE"),
        ("check_widest", "The solution earns 0 of 1"),
        ("check_ranges", "The blank copy earns 2 of 2"),
    ]
    assert_faults(write_lab(tmp_path, cells), expected)


@pytest.mark.parametrize(
    ("decorator", "expression", "expected"),
    [
        ("mistake('m')", "ranges(X)", "The mistake extra passes"),
        ("mistake('m')", "np.max(X, 0)", "extra gets another message"),
        ("mistake('m')", "typo", "extra cannot run. NameError"),
        ("alternative", "X.std(axis=0)", "The alternative solution fails"),
        ("alternative", "1 / 0", "ZeroDivisionError"),
    ],
)
def test_faulty_declaration_names_its_check(tmp_path, decorator, expression, expected):
    module = f"{MODULE}\n@ranges.{decorator}\ndef extra(X):\n    return {expression}\n"
    assert_faults(write_lab(tmp_path, module=module), [("check_ranges", expected)])


def test_heading_must_state_the_points_of_its_cells(tmp_path):
    cells = build_cells()
    cells["check_ranges"]["metadata"]["nbgrader"]["points"] = 5
    assert_faults(write_lab(tmp_path, cells), [("ex1", "the cells below it are worth 5")])


def test_dropped_exercise_that_a_later_answer_calls_is_a_fault(tmp_path):
    cells = build_cells()
    del cells["ex1"], cells["ranges"], cells["check_ranges"]
    assert_faults(write_lab(tmp_path, cells), [("widest", "Keep ranges as a read-only cell")])


def test_misplaced_delimiters_and_unknown_exercise_are_faults(tmp_path):
    cells = build_cells()
    cells["ranges"]["metadata"] = {}
    cells["widest"]["source"] = cells["widest"]["source"].replace("### END SOLUTION", "")
    cells["check_widest"]["source"] = 'check("wides", widest)'
    expected = [
        ("ranges", "not an answer"),
        ("widest", "no end delimiter"),
        ("check_widest", "Did you mean 'widest'?"),
    ]
    assert_faults(write_lab(tmp_path, cells), expected)


def test_module_that_cannot_be_imported_is_named(tmp_path):
    with pytest.raises(UserError, match=r"spread\.py.*line 2.*NameError"):
        validate_lab(write_lab(tmp_path, module="\ntypo"))


def test_directory_without_a_notebook_is_rejected(tmp_path):
    with pytest.raises(UserError, match="no notebook"):
        validate_lab(tmp_path)
