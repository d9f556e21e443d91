"""Time the step to the next written answer in Chromium: `mdalab mark` against formgrader.

python -m benchmarks.manual_grading

The time runs from the key press to the first frame in which the next answer accepts a score.
Formgrader gets a stub for MathJax, so it pays for neither the download nor the typesetting.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.grading import ENVIRONMENT, MDALAB, run_commands, write_class
from mdalab.grading.course.directory import Course
from mdalab.grading.course.masters import load_labs
from mdalab.grading.manual.questions import Question, QuestionCatalog
from mdalab.grading.storage.gradebook import open_gradebook

LAB = "01_kl_transform"
READING_SECONDS = 0.5  # between one answer's appearance and its first key
TIMEOUT_MILLISECONDS = 30_000
# The same scores, 3, 2, 1 and 0, in the fewest keys that each page allows.
MDALAB_KEYS = [["f", "Enter"], ["1", "3", "Enter"], ["2", "Enter"], ["0", "Enter"]]
FORMGRADER_KEYS = [[score, "Control+."] for score in "3210"]

FORMGRADER_SERVER = """
from jupyter_server.serverapp import ServerApp
from nbgrader.server_extensions.formgrader import formgrader
server = ServerApp(ip="127.0.0.1", port=0, open_browser=False, allow_root=True, log_level="ERROR")
server.initialize([], find_extensions=False)
formgrader.load_jupyter_server_extension(server)
token = server.identity_provider.token
print(f"{server.connection_url}formgrader/gradebook?token={token}", flush=True)
server.start()"""
PAGE_PROBE = """
window.MathJax = {Hub: {Config() {}, Startup: {signal: {Interest: (f) => setTimeout(f, 0, "End")}}}};
const now = () => performance.timeOrigin + performance.now();
addEventListener("keydown", (event) => {
  sessionStorage.pressedAt = performance.timeOrigin + event.timeStamp;
}, true);
function findReadyAnswer() {
  const formgrader = window.formgrader;
  if (formgrader?.grades?.loaded && formgrader.comments.loaded) return formgrader.submission_id;
  return document.querySelector("#grading:not([inert]) #answer")?.dataset.id;
}
(function poll() {
  const id = findReadyAnswer();
  setTimeout(() => {  // runs after this frame is rendered
    if (id && id !== window.ready?.id) window.ready = {id, milliseconds: now() - sessionStorage.pressedAt};
  });
  requestAnimationFrame(poll);
})();"""


@dataclass(frozen=True)
class Measurement:
    opening_seconds: float
    milliseconds: list[float]
    keystrokes: float  # for each answer; a modifier counts as one


@contextmanager
def start_server(command: list[str], course: Course) -> Iterator[str]:
    environment = ENVIRONMENT | {"JUPYTER_RUNTIME_DIR": str(course.root.parent)}
    with subprocess.Popen(
        command, cwd=course.root, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.kill()
            server.stdout.read()  # until mdalab's report updater has exited


def wait_for_answer(page: Page, previous_id: str | None) -> dict:
    condition = "previous => window.ready?.id !== previous && window.ready"
    return page.wait_for_function(condition, arg=previous_id, polling=50).json_value()


def measure_page(
    browser: Browser,
    urls: list[str],
    key_sequences: list[list[str]],
    count: int,
    score_field: str = "",
) -> Measurement:
    with browser.new_context() as context:
        context.set_default_timeout(TIMEOUT_MILLISECONDS)
        context.add_init_script(PAGE_PROBE)
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        page = context.new_page()
        for url in urls:  # any before the last logs in, and is not timed
            start = time.perf_counter()
            page.goto(url)
        ready = wait_for_answer(page, None)
        opening_seconds, milliseconds, keystroke_count = time.perf_counter() - start, [], 0
        for index in range(count):
            time.sleep(READING_SECONDS)
            if score_field:
                page.focus(score_field)
            for key in key_sequences[index % len(key_sequences)]:
                page.keyboard.press(key)
                keystroke_count += len(key.split("+"))
            ready = wait_for_answer(page, ready["id"])
            milliseconds.append(ready["milliseconds"])
        time.sleep(READING_SECONDS)
    return Measurement(opening_seconds, milliseconds, keystroke_count / count)


def measure_mdalab(browser: Browser, course: Course, question: Question, count: int) -> Measurement:
    with start_server([*MDALAB, "mark", "--no-open", "--course", "."], course) as url:
        measurement = measure_page(browser, [url], MDALAB_KEYS, count)
    assert count_graded_answers(course, question) == count
    return measurement


def measure_formgrader(
    browser: Browser, course: Course, question: Question, count: int
) -> Measurement:
    with open_gradebook(course) as gradebook:
        first_id = min(answer.submission_id for answer in question.load_answers(gradebook))
    with start_server([sys.executable, "-c", FORMGRADER_SERVER], course) as url:
        urls = [url, url.partition("gradebook?")[0] + f"submissions/{first_id}/?index=0"]
        measurement = measure_page(browser, urls, FORMGRADER_KEYS, count, f"input#{question.name}")
    assert count_graded_answers(course, question) == count
    return measurement


def count_graded_answers(course: Course, question: Question) -> int:
    with open_gradebook(course) as gradebook:
        return sum(answer.score is not None for answer in question.load_answers(gradebook))


def copy_course(course: Course, name: str) -> Course:
    return Course(shutil.copytree(course.root, course.root.with_name(name)))


def enlarge_course(course: Course, question: Question, size: int) -> None:
    """Copy graded submissions up to `size`, each with another answer of 80 random words."""
    (master,) = load_labs(course)[LAB]
    rng, words = random.Random(0), re.findall(r"\w+", " ".join(c.source for c in master.cells))
    with open_gradebook(course) as gradebook, gradebook.transaction():
        registered, originals = (
            gradebook.assignments.register(master),
            gradebook.students.list_ids(),
        )
        for index in range(len(originals), size):
            original, student = originals[index % len(originals)], f"copy{index:04}"
            run = gradebook.runs.load_by_notebook(original, LAB)[master.name]
            gradebook.students.add(student)
            gradebook.submissions.save(student, LAB, gradebook.submissions.load(original, LAB))
            gradebook.grades.save(registered, student, run, (), {})
            gradebook.runs.save(student, LAB, master.name, run)
            relative_path = Path(LAB, f"{master.name}.ipynb")
            notebook = json.loads((course.autograded / original / relative_path).read_bytes())
            question.select_answer_cells(notebook)[0]["source"] = " ".join(rng.choices(words, k=80))
            path = course.autograded / student / relative_path
            path.parent.mkdir(parents=True)
            path.write_text(json.dumps(notebook), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--answers", type=int, default=12, help="answers graded in each row")
    parser.add_argument("--largest", type=int, default=1000, help="submissions in the large class")
    options = parser.parse_args()
    count, size = options.answers, options.answers + 4
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        root = Path(directory)
        write_class(root / "class", LAB, size)
        run_commands([*MDALAB, "grade", "class", "--course", "small"], directory=root)
        small = Course(root / "small")
        question = QuestionCatalog(small).list_manual()[0]
        peer, large = copy_course(small, "formgrader"), copy_course(small, "large")
        enlarge_course(large, question, options.largest)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        rows = [
            ("formgrader", size, measure_formgrader(browser, peer, question, count)),
            ("mdalab mark", size, measure_mdalab(browser, small, question, count)),
            ("mdalab mark", options.largest, measure_mdalab(browser, large, question, count)),
        ]
    print(f"{count} answers of {LAB} in each row, {os.cpu_count()} cores\n")
    print("| Page | Submissions | Median, ms | Slowest, ms | Speed-up | Keystrokes | Opening, s |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    peer_median = statistics.median(rows[0][2].milliseconds)
    for name, submission_count, result in rows:
        median = statistics.median(result.milliseconds)
        print(
            f"| {name} | {submission_count} | {median:.0f} | {max(result.milliseconds):.0f} "
            f"| {peer_median / median:.0f} | {result.keystrokes:.2f} | {result.opening_seconds:.1f} |"
        )


if __name__ == "__main__":
    main()
