from mdalab.grading.reports.rubric import Rubric, RubricItem, parse_rubric


def test_items_have_points_and_continuation_lines():
    scheme = "Any order.\n- 1 point: one\n  and more\n* 0,5 points: half\n- 2 pts: two\n- Be fair."
    items = RubricItem(1, "one and more"), RubricItem(0.5, "half"), RubricItem(2, "two")
    assert parse_rubric(scheme, "markdown") == Rubric(items, "Any order.\n- Be fair.")


def test_items_of_a_code_cell_are_comments():
    assert parse_rubric("# - 1 point: a\n    # - 2 points: b", "code").items == (
        RubricItem(1, "a"),
        RubricItem(2, "b"),
    )
