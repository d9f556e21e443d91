"""One directory around every notebook, without a roster. All students are synthetic."""

import re

import pytest

from mdalab.errors import UserError
from tests.grading.synthetic_course import WRONG_CODE, build_submission, build_zip

CORRECT, WRONG, SECOND_LAB = (
    build_submission(),
    build_submission(WRONG_CODE),
    build_submission(lab="quiz2"),
)
ONE_STUDENT = {
    "files": {"ada/a.ipynb": CORRECT, "ada/b.ipynb": SECOND_LAB},
    "directories": {"ada/a/quiz.ipynb": CORRECT, "ada/b/quiz2.ipynb": SECOND_LAB},
    "wrapped": {"all/ada/a.ipynb": CORRECT, "all/ada/b.ipynb": SECOND_LAB},
    "zip": {"ada.zip": build_zip({"a.ipynb": CORRECT, "b.ipynb": SECOND_LAB})},
    "one subdirectory": {"ada/work/quiz.ipynb": CORRECT},
}


@pytest.mark.parametrize("files", ONE_STUDENT.values(), ids=ONE_STUDENT)
def test_ambiguous_directory_is_rejected_with_a_setting_that_resolves_it(course, files):
    with pytest.raises(UserError, match="one student or of the class") as error:
        course.grade(files)
    line, table = re.search(r"add `(.*)` under (\S+)", str(error.value)).groups()
    course.write_settings(f"{table}\n{line}")
    course.grade(files)
    assert course.read_totals() == {"ada": "6"}


def test_directory_of_a_known_student_is_that_student(course):
    course.grade({"ada.ipynb": WRONG, "bob.ipynb": WRONG})
    course.grade({"ada/a.ipynb": CORRECT, "ada/b.ipynb": CORRECT})
    assert course.read_totals() == {"ada": "6", "bob": "2"}


def test_directory_around_a_known_student_is_the_class(course):
    course.grade({"ada.ipynb": WRONG})
    course.grade({"monday/ada.ipynb": CORRECT, "monday/bob.ipynb": WRONG})
    assert course.read_totals() == {"ada": "6", "bob": "2"}


@pytest.mark.parametrize("directory", ["Submissions", "Lab 1", "hw3", "quiz submissions 2030"])
def test_directory_named_for_a_class_is_the_class(course, directory):
    course.grade({f"{directory}/ada.ipynb": CORRECT, f"{directory}/bob.ipynb": WRONG}, as_zip=True)
    assert course.read_totals() == {"ada": "6", "bob": "2"}


def test_numeric_directory_may_be_a_student_id(course):
    with pytest.raises(UserError, match="Every notebook is in 20301234"):
        course.grade({"20301234/a.ipynb": CORRECT, "20301234/b.ipynb": WRONG})


def test_directory_with_many_copies_of_a_lab_is_the_class(course):
    names = ["ada", "bob", "cy", "di", "ed", "flo"]
    assert list(course.grade({f"monday/{name}.ipynb": CORRECT for name in names})) == names
