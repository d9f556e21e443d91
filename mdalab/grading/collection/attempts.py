"""Paths that hold the time of an attempt, as Blackboard's and Brightspace's do.

Neither platform's source is public. The label is matched to a class list like any other path.
"""

import re

from mdalab.grading.collection.types import Prefix
from mdalab.grading.course.times import parse_time

RECEIPT_NAME = "submission.txt"  # Blackboard's description of an attempt has no file name
_EMPTY_RECEIPT_LINES = (b"There is no student submission text", b"There are no student comments")
_PREFIXES = (
    # Blackboard: Sheet 1_avoss1_attempt_2030-10-13-10-52-33_ps1.ipynb
    re.compile(
        r"(?P<label>.+?)_[^\W\d_]+_(?P<date>\d{4}-\d\d-\d\d)-(?P<hour>\d\d)-(?P<minute>\d\d)"
        r"-(?P<rest>\d\d)(_(?P<file>.+)|(?P<receipt>\.txt))"
    ),
    # Brightspace: 12345-67890 - Ana Voss - Oct 13, 2030 1052 AM[ - ps1.ipynb]
    re.compile(
        r"\d+-\d+ - (?P<label>.+?) ?- (?P<date>[^-]*\d{4}),? (?P<hour>\d\d?)[:_]?(?P<minute>\d\d)"
        r"(?P<rest>\s?[AP]M)?( - (?P<file>.+))?"
    ),
)


def parse_prefix(name: str) -> Prefix | None:
    matches = (pattern.fullmatch(name) for pattern in _PREFIXES)
    if not (match := next(filter(None, matches), None)):
        return None
    rest = match["rest"] or ""  # the seconds, or AM or PM
    time_text = f"{match['date']} {match['hour']}:{match['minute']}{':' * rest.isdigit()}{rest}"
    try:
        attempt_time = parse_time(time_text).isoformat()
    except ValueError:
        attempt_time = ""
    file_name = RECEIPT_NAME if match.groupdict().get("receipt") else match["file"] or ""
    return Prefix(match["label"], file_name, attempt_time=attempt_time)


def is_empty_receipt(content: bytes) -> bool:
    return all(line in content for line in _EMPTY_RECEIPT_LINES)
