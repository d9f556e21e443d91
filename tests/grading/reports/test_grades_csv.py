from tests.grading.synthetic_course import build_submission


def test_grades_csv_opens_in_excel_and_names_stay_text(course):
    names = "=1+1", "a;@sum", "Zoë, B"
    course.grade({f"{name}/quiz/quiz.ipynb": build_submission() for name in names})
    assert course.grades.read_bytes().decode().splitlines() == [
        "\ufeffstudent,lab,auto_score,auto_max,manual_score,manual_max,late_penalty,total,status,notes",
        "'=1+1,quiz,6,6,0,4,0,6,graded,",
        "a;'@sum,quiz,6,6,0,4,0,6,graded,",
        '"Zoë, B",quiz,6,6,0,4,0,6,graded,',
    ]
    assert course.read_history("'=1+1") == [("", "6", "first result")]
