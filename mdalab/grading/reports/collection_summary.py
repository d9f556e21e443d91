"""Print what was collected from a download."""

from mdalab.grading.collection.collector import CollectionResult
from mdalab.grading.reports.console import print_lines
from mdalab.grading.reports.formatting import format_count, format_names, indent_lines


def print_collection_summary(result: CollectionResult) -> None:
    lines = [
        f"Found {lab} from {format_count(len(students), 'student')}: {format_names(students)}"
        for lab, students in sorted(result.students_by_lab.items())
    ]
    if result.resubmitted:
        names = format_names(result.resubmitted)
        lines.append(f"New versions from {names} The previous ones are in replaced/.")
    for transfer in result.transfers:
        target = transfer.new_student or "replaced/, as it is someone else's"
        lines.append(f"Moved {transfer.lab} from {transfer.old_student} to {target}.")
    if result.not_downloaded:
        names = format_names(result.not_downloaded)
        lines.append(f"The worksheet has a time, but there is no file, for {names}")
    if result.lacks_worksheet:
        lines.append("Moodle's zip has names only. Add --roster WORKSHEET.csv to learn of teams,")
        lines.append("namesakes, drafts and late work, and to get a file to upload.")
    if result.skipped:
        lines.append(f"Not graded, {format_count(len(result.skipped), 'file')}:")
        lines += indent_lines([f"{path}: {reason}" for path, reason in result.skipped])
    if result.hidden_count:
        count = format_count(result.hidden_count, "hidden file")
        lines.append(f"Ignored {count}, such as checkpoints.")
    print_lines(lines)
