"""`mdalab mark` and the reports, in Chromium."""

import json
import re
import signal
import subprocess
import sys
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from mdalab.grading.storage.gradebook import open_gradebook
from tests.grading.manual.rubric_course import SECOND_ITEM, grade_answers, write_rubric_master
from tests.grading.synthetic_course import (
    CORRECT_CODE,
    HIDDEN_VALUE,
    MODEL_ANSWER,
    RUBRIC,
    WRONG_CODE,
    build_cell,
    build_cells,
    build_master_cells,
    build_moodle_path,
    build_submission,
    serialize_notebook,
)

HTML = "<script>window.ran=1</script><img src=x onerror='window.ran=1'>"
SVG = "<svg xmlns='http://www.w3.org/2000/svg' onload='window.ran=1'/>"
OUTPUTS = {"text/html": HTML, "text/markdown": HTML, "image/svg+xml": SVG}
OUTPUTS |= {"application/javascript": "window.ran=1", "text/latex": HTML}
CODE = f"""{CORRECT_CODE}
for mime_type, data in {json.dumps(OUTPUTS)}.items():
    display({{mime_type: data}}, raw=True)
display({{"text/html": "<b>kept</b>"}}, raw=True)
print({HTML!r})"""
NAME = "<img src=x onerror=window.ran=1>"

expect.set_options(timeout=20_000)


class GradingServer:
    def __init__(self, course):
        self.course, self.process = course, None

    def start(self):
        command = [sys.executable, "-c", "from mdalab.cli import main; main()", "mark", "--no-open"]
        self.process = subprocess.Popen(
            [*command, "--course", self.course.root],
            stdout=subprocess.PIPE,
            text=True,
            # A shell's background job inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        return re.search(r"http\S+", self.process.stdout.readline())[0]

    def stop(self, signal_number=signal.SIGINT):
        """Returns once the report updater, which shares the server's stdout, has also exited."""
        process, self.process = self.process, None
        process.send_signal(signal_number)
        output, _ = process.communicate(timeout=60)
        assert process.returncode == (0 if signal_number == signal.SIGINT else -signal_number)
        return output


@pytest.fixture
def server(course):
    server = GradingServer(course)
    yield server
    if server.process:
        server.stop()


@pytest.fixture
def context(browser):
    errors = []
    with browser.new_context() as context:
        context.on("weberror", lambda error: errors.append(error.error))
        yield context
    assert errors == []


def open_page(context, url):
    page = context.new_page()
    page.goto(url)
    wait_for_answer(page)
    return page


def wait_for_answer(page):
    page.wait_for_selector("#grading:not([inert]) #answer[data-id]")


def wait_until_saved(page):
    expect(page.locator("#save-status")).to_have_text("Saved")


def load_grades(course):
    with open_gradebook(course) as gradebook:
        answers = gradebook.manual_grades.load_answers(cell="why")
    return {answer.student: (answer.grade.score, answer.grade.comment) for answer in answers}


def test_keyboard_grading_reaches_the_gradebook_and_the_feedback(course, server, context):
    grade_answers(course, ada="Alpha.", bob="Beta.", cyd="Gamma.")
    page = open_page(context, server.start())
    students = {"Alpha.": "ada", "Beta.": "bob", "Gamma.": "cyd"}
    first = page.inner_text("#answer").strip()
    assert not re.search(r"\b(ada|bob|cyd)\b", page.inner_text("body"))
    expect(page.locator("#model-answer")).to_have_text(MODEL_ANSWER)
    page.keyboard.type("121cWell put.\n")
    expect(page.locator("#answer")).not_to_have_text(first)
    expect(page.locator("#progress")).to_have_text("1 of 3 graded")
    wait_until_saved(page)

    page.goto(page.url.partition("#")[0])  # resumes at an ungraded answer
    wait_for_answer(page)
    second = page.inner_text("#answer").strip()
    page.keyboard.type("s15\n")
    expect(page.locator(".error")).to_contain_text("from 0 to 3")
    wait_until_saved(page)
    assert load_grades(course)[students[second]] == (None, "")
    page.fill(".score", "0,5")
    for key in ("ArrowDown", "Escape", "c", "ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#progress")).to_have_text("2 of 3 graded")
    wait_for_answer(page)
    third = page.inner_text("#answer").strip()
    page.keyboard.type("f\n")
    expect(page.locator("a.row").first).to_contain_text("3 of 3 graded")
    server.stop()

    expected = {students[first]: "8", students[second]: "6.5", students[third]: "9"}
    assert course.read_totals() == expected
    assert load_grades(course)[students[second]] == (0.5, "Well put.")
    assert SECOND_ITEM not in course.read_feedback(students[first])
    with course.open_nbgrader_gradebook() as gradebook:
        submission = gradebook.find_submission("quiz", students[first])
        assert (submission.score, submission.needs_manual_grade) == (8, False)


def test_entries_survive_a_closed_tab_and_a_killed_server(course, server, context):
    grade_answers(course, ada="Alpha.")
    url = server.start()
    page = open_page(context, url)
    answer_url = page.url
    page.keyboard.type("1cUnfinis")
    page.close()
    page = open_page(context, answer_url)
    expect(page.locator("textarea")).to_have_value("Unfinis")
    wait_until_saved(page)

    server.stop(signal.SIGKILL)
    assert course.read_totals() == {"ada": "7"} and "Unfinis" in course.read_feedback("ada")
    page.keyboard.type("2")
    expect(page.locator("#save-status")).to_contain_text("Not saved")
    with page.expect_event("dialog") as dialog:
        page.close(run_before_unload=True)
    assert dialog.value.type == "beforeunload"
    dialog.value.dismiss()
    assert server.start() == url
    wait_until_saved(page)
    assert load_grades(course) == {"ada": (3, "Unfinis")}

    server.stop(signal.SIGKILL)
    page.keyboard.type("chi")
    page.close()  # the entry is now only in localStorage
    server.start()
    wait_until_saved(open_page(context, answer_url))
    assert load_grades(course) == {"ada": (3, "Unfinishi")}


def test_two_graders_get_different_answers_and_see_conflicts(course, server, context, browser):
    answers = {"ada": "Alpha.", "bob": "Beta.", "cyd": "Gamma."}
    grade_answers(course, **answers)
    url = server.start()
    first = open_page(context, url)
    text = first.inner_text("#answer").strip()
    student = next(name for name in answers if answers[name] == text)
    with browser.new_context() as other_context:
        second = open_page(other_context, url)
        assert second.inner_text("#answer").strip() != text
        second.goto(first.url)
        expect(second.locator("#reserved")).to_be_visible()
        wait_for_answer(second)
        first.keyboard.type("1")
        wait_until_saved(first)
        second.keyboard.type("2")
        expect(second.locator("#conflicts")).to_contain_text("Saved: 1. Yours: 2.")
        assert load_grades(course)[student] == (1, "")
        second.click("text=Replace it with mine")
        wait_until_saved(second)
        assert load_grades(course)[student] == (2, "")

    course.grade({f"{student}.ipynb": build_submission(why="Resubmitted.")})
    first.keyboard.type("f")
    expect(first.locator("#conflicts")).to_contain_text("resubmitted")
    assert load_grades(course)[student] == (None, "")
    first.click("text=Discard mine")
    expect(first.locator("#answer")).to_contain_text("Resubmitted.")


def test_override_task_and_review_by_student(course, server, context):
    task = build_cell("style", "Write tidy code.", "markdown", points=2)
    task["metadata"]["nbgrader"] |= {"grade": False, "task": True}
    course.write_master([*build_master_cells(), task])
    cells = [*build_cells(WRONG_CODE, "Alpha.", "YOUR ANSWER HERE"), task]
    course.grade({"ada.ipynb": serialize_notebook(cells)})
    with open_gradebook(course) as gradebook:
        record = gradebook.submissions.load("ada", "quiz")
        record.holds["draft"] = "It is a draft."
        gradebook.submissions.save("ada", "quiz", record)
    page = open_page(context, server.start())
    page.click("nav >> text=Students")
    page.fill("#search", "AD")
    page.keyboard.press("Enter")
    for cell, score in {"hard": "3.5", "why": "1", "style": "2"}.items():
        page.fill(f"[data-cell={cell}] .score", score)
    page.click("nav >> text=Review")
    expect(page.locator(".review")).to_contain_text("It is a draft.")
    response = page.request.get(page.locator(".file").first.evaluate("link => link.href"))
    assert response.headers["content-disposition"].startswith("attachment")
    assert "Alpha." in response.text()
    page.click("text=Accept as graded")
    expect(page.locator("main")).to_contain_text("No submission needs review.")
    server.stop()
    assert course.read_totals() == {"ada": "8.5"}


def test_student_html_stays_text_and_the_token_is_required(course, server, context):
    from nbgrader.converters import GenerateFeedback
    from nbgrader.coursedir import CourseDirectory

    write_rubric_master(course)
    submission = build_submission(CODE, why=f"Mine: $x^2$ {HTML}")
    (student,) = course.grade({build_moodle_path(NAME, 1): submission}, True)
    requests = []
    context.on("request", lambda request: requests.append(request.url))
    url = server.start()
    page = open_page(context, url)
    expect(page.locator(".editor")).to_contain_text(RUBRIC)
    expect(page.locator("#answer math msup")).to_be_visible()
    page.keyboard.type("s2.5")
    page.fill("textarea", "Well put.")
    page.check("#show-names")
    expect(page.locator("#answer-title")).to_contain_text(student)
    page.click("#notebook-link")
    expect(page.locator(".wide b")).to_have_text("kept")
    assert page.evaluate("window.ran") is None
    assert not page.locator("main script, main [onerror], main [onload]").count()
    assert all(each.startswith((url, "data:")) for each in requests)
    origin = url.rsplit("/", 2)[0]
    assert origin.startswith("http://127.0.0.1:")
    for route in ("/", "/view/students", "/wrong/view/students"):
        assert page.request.get(origin + route).status == 403
    assert page.request.post(f"{origin}/wrong/save", data={}).status == 403
    server.stop()
    assert course.read_totals() == {student: "8.5"}

    requests.clear()
    page.set_viewport_size({"width": 390, "height": 800})
    for path in (course.report, course.feedback / student / "quiz/quiz.html"):
        page.goto(path.as_uri())
        assert page.evaluate("window.ran") is None
        assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator(".comment")).to_have_text("Well put.")
    assert RUBRIC not in page.content()
    assert all(each.startswith(("file:", "data:")) for each in requests)

    # nbgrader's feedback page does not sanitise, so this tests the stored notebook itself.
    page.route(re.compile(r"^https?://"), lambda route: route.abort())
    with chdir(course.root):
        directory = CourseDirectory(root=str(course.root), assignment_id="quiz")
        GenerateFeedback(coursedir=directory, force=True).start()
    nbgrader_feedback = course.read_feedback(student)
    assert "Well put." in nbgrader_feedback and "mdalab 1" not in nbgrader_feedback
    secrets = RUBRIC, MODEL_ANSWER, f"({HIDDEN_VALUE})", f">{HIDDEN_VALUE}<"
    assert not any(secret in nbgrader_feedback for secret in secrets)
    page.goto((course.feedback / student / "quiz/quiz.html").as_uri())
    assert page.evaluate("window.ran") is None
