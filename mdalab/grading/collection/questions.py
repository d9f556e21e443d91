"""The causes that keep a grade pending, and the setting that answers them."""

import json

from mdalab.grading.storage.submissions import OTHER_LAB_HOLD

# The keys of `SubmissionRecord.holds`. They are stored.
OTHER_LAB = OTHER_LAB_HOLD
SEVERAL_NOTEBOOKS = "notebook"
BLANK_CODE = "attachment"
UNNAMED = "student"
DRAFT = "draft"
OUTDATED = "outdated"
NO_NOTEBOOK = "no notebook"
CHANGED_FILES = "changed files"
CHANGED_TEAM = "changed team"

REVIEW_STEP = "accept it under Review in `mdalab mark`"


def format_step(lab: str | None, path: str, student: str | None) -> str:
    """Describe the setting that makes the file at `path` the submission of `student`."""
    texts = (json.dumps(text, ensure_ascii=False) for text in (path, student or "<student>"))
    section = lab if lab and lab.isascii() and "." not in lab and " " not in lab else None
    section = section or json.dumps(lab or "<lab>", ensure_ascii=False)
    return (
        f"add `{' = '.join(texts)}` under [labs.{section}.files] in mdalab.toml, and grade the "
        "download again"
    )
