"""The files that `nbgrader release_feedback` needs beside a feedback page."""

from mdalab.grading.course.directory import EXCHANGE_FILES, Course


def copy_exchange_files(course: Course, student: str, lab: str) -> None:
    """Each submission has a new secret, even one that is not run because it is unchanged."""
    for name in EXCHANGE_FILES:
        source = course.submitted / student / lab / name
        if source.is_file(follow_symlinks=False):
            course.write_file(course.feedback / student / lab / name, source.read_bytes())
