"""Stripping of solutions, hidden tests and rubrics, with nbgrader's preprocessors as the oracle."""

from dataclasses import asdict, replace

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

from mdalab.notebooks.master import load_masters
from mdalab.notebooks.options import DEFAULT_OPTIONS, NbgraderOptions
from mdalab.notebooks.stripping import build_released_source
from tests.grading.submissions import (
    Submission,
    build_answer_cell,
    build_test_cell,
    build_written_cell,
    write_master,
)

CUSTOM_OPTIONS = NbgraderOptions(
    begin_solution_delimeter="<<(solution",
    end_solution_delimeter="solution)>>",
    code_stub="# À COMPLÉTER\npass",
    text_stub="VOTRE RÉPONSE",
    begin_test_delimeter="DEBUT",
    end_test_delimeter="FIN",
    begin_mark_scheme_delimeter="BARÈME {",
    end_mark_scheme_delimeter="} BARÈME",
)
LINES = st.lists(st.sampled_from(["", "x = 1", "    y = 2", "# comment"]), max_size=3)
REGIONS = st.tuples(LINES, st.sampled_from(["solution", "test", "mark_scheme"]), LINES)


def release_with_nbgrader(source, cell_type, options, is_answer):
    settings_by_name = asdict(options) | {"code_stub": {"python": options.code_stub}}
    metadata = {"nbgrader": {"solution": is_answer}}
    cell = nbformat.from_dict({"cell_type": cell_type, "source": source, "metadata": metadata})
    for preprocessor_class in (ClearSolutions, ClearHiddenTests, ClearMarkScheme):
        names = settings_by_name.keys() & preprocessor_class.class_trait_names()
        traits = {name: settings_by_name[name] for name in names}
        preprocessor = preprocessor_class(enforce_metadata=False, **traits)
        cell, _ = preprocessor.preprocess_cell(cell, {"language": "python"}, 0)
    return cell.source


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    st.lists(REGIONS, max_size=3),
    st.sampled_from(["", "    "]),
    st.sampled_from(["code", "markdown"]),
    st.sampled_from([DEFAULT_OPTIONS, CUSTOM_OPTIONS]),
    st.booleans(),
)
def test_released_source_matches_nbgrader(regions, indent, cell_type, options, is_answer):
    lines = []
    for outside, kind, inside in regions:
        begin, end = (getattr(options, f"{side}_{kind}_delimeter") for side in ("begin", "end"))
        lines += [*outside, f"{indent}### {begin}", *inside, f"{indent}### {end}"]
    source = "\n".join(lines)
    expected = release_with_nbgrader(source, cell_type, options, is_answer).rstrip()
    assert build_released_source(source, cell_type, options, is_answer=is_answer) == expected


@pytest.mark.parametrize("begin", ["DEBUT", "BEGIN HIDDEN TESTS", "BARÈME {", "BEGIN MARK SCHEME"])
def test_unterminated_and_default_regions_are_removed_under_custom_options(begin):
    source = f"visible\n# {begin}\nsecret"
    assert build_released_source(source, "code", CUSTOM_OPTIONS, is_answer=False) == "visible"


def test_custom_stubs_are_blank_and_custom_regions_are_recognised(tmp_path):
    cells = [
        build_answer_cell("code", "x = 1"),
        build_test_cell("test", "assert x\n# DEBUT\nassert x == 1\n# FIN"),
        build_written_cell("why", "<<(solution\nBARÈME {\nOne point.\n} BARÈME\nsolution)>>"),
    ]
    master = write_master(tmp_path, cells, CUSTOM_OPTIONS)
    assert [cell.released_source for cell in master.cells] == [
        "# À COMPLÉTER\npass",
        "assert x",
        "VOTRE RÉPONSE",
    ]
    assert (master.cells[1].has_hidden_tests, master.cells[2].rubric) == (True, "One point.")
    assert Submission(master).repair_notebook().blank == {"code", "why"}


def test_header_footer_and_ignore_patterns_apply(tmp_path):
    header = write_master(tmp_path, [build_written_cell("name")], name="header").path
    footer = write_master(tmp_path, [build_test_cell("style", "pass")], name="footer").path
    options = replace(DEFAULT_OPTIONS, header=header, footer=footer, ignore=["*.key", "draft*"])
    directory = tmp_path / "source" / "ps1"
    for name in ("sheet", "draft"):
        write_master(directory, [build_test_cell("test", "pass")], name=name)
    for name in ("answers.key", "data.csv", ".settings"):
        (directory / name).touch()
    (master,) = load_masters(tmp_path / "source", options)
    assert [cell.grade_id for cell in master.cells] == ["name", "test", "style"]
    assert (set(master.files), master.siblings) == ({"data.csv", ".settings"}, [])
