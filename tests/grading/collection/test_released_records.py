"""Students and submissions that mdalab 0.1.0 stored are recognised. They are synthetic."""

import json
import shutil
from pathlib import Path

from mdalab.grading.collection.collector import collect_submissions, load_registry
from mdalab.grading.collection.rosters import read_roster
from mdalab.grading.course.directory import Course
from mdalab.grading.course.masters import load_available_labs
from mdalab.grading.course.settings import read_settings
from mdalab.grading.storage.gradebook import open_gradebook
from mdalab.grading.storage.submissions import OTHER_LAB_HOLD, _parse_record
from tests.grading.synthetic_course import build_moodle_path, build_zip

ARCHIVE = Path(__file__).parents[2] / "fixtures/course-0.1.0.zip"


def test_same_download_and_rosters_change_no_student_or_submission(tmp_path):
    shutil.unpack_archive(ARCHIVE, tmp_path / "course")
    course, download = Course(tmp_path / "course"), tmp_path / "download.zip"
    worksheet = shutil.copy(course.rosters / "moodle-quiz.csv", tmp_path / "worksheet.csv")
    export = shutil.copy(course.rosters / "canvas.csv", tmp_path / "export.csv")
    with course.lock(), open_gradebook(course) as gradebook:
        labs = load_available_labs(course)
        settings = read_settings(course.settings_file, labs)
        students, registry, files = gradebook.students.list_ids(), load_registry(gradebook), {}
        for person in read_roster(worksheet).people.values():
            for path in (course.submitted / registry.find_by_lms_id(person, "quiz")).glob("quiz/*"):
                files[build_moodle_path(person.name, person.moodle_id, path.name)] = (
                    path.read_bytes()
                )
        download.write_bytes(build_zip(files))

        result = collect_submissions(course, gradebook, settings, labs, download, worksheet, None)
        collect_submissions(course, gradebook, settings, labs, None, export, None)

        assert len(result.students_by_lab["quiz"]) > 1
        assert not (result.resubmitted or result.transfers or result.skipped)
        assert gradebook.students.list_ids() == students


def test_submission_from_another_labs_download_stays_pending():
    assert list(_parse_record(json.dumps({"is_stray": True})).holds) == [OTHER_LAB_HOLD]
