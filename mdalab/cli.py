"""The commands. Each imports what it needs when it runs, so that `--help` answers at once."""

import errno
import io
import os
import sys
from pathlib import Path
from typing import Any

import click

from mdalab.errors import UserError, describe_os_error

WORK_DIRECTORY = Path("mdalab-work")
DIRECTORY = click.Path(file_okay=False, path_type=Path)
EXISTING_PATH = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

course_option = click.option(
    "--course", required=True, type=DIRECTORY, metavar="DIR", help="The directory of your course."
)
no_sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Let the students' code run with all of your permissions."
)


class CommandGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def main(self, args: Any = None, *others: Any, **options: Any) -> Any:
        # In a POSIX locale without UTF-8, a student's name may not be encodable as a path.
        if args is None and sys.getfilesystemencoding() != "utf-8" and os.name == "posix":
            command = [sys.executable, "-X", "utf8", *sys.orig_argv[1:]]
            os.execve(sys.executable, command, os.environ | {"PYTHONUTF8": "1"})
        return super().main(args, *others, **options)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # a Windows code page lacks λ and ✓
                stream.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.errno == errno.EPIPE:  # click exits quietly when the output is closed
                raise
            raise click.ClickException(describe_os_error(error)) from error


@click.group(cls=CommandGroup)
@click.version_option(package_name="mdalab")
def main() -> None:
    """A course in multivariate data analysis. Students begin with `mdalab start`."""


@main.command()
@click.argument("directory", metavar="[DIR]", type=DIRECTORY, default=WORK_DIRECTORY)
@click.option("--no-open", is_flag=True, help="Only copy or update the labs.")
def start(directory: Path, no_open: bool) -> None:
    """Copy the labs to a work directory and open JupyterLab.

    DIR is mdalab-work unless given. Started labs are updated, and your answers are kept.
    """
    from mdalab import workspace

    workspace.start_workspace(directory, open_browser=not no_open)


@main.command()
@click.argument("path", type=EXISTING_PATH, required=False)
def check(path: Path | None) -> None:
    """Run your notebooks afresh and print the scores.

    PATH is a notebook or a directory: mdalab-work if that is here, else the current directory.
    The exit status is 0 only when every auto-graded exercise passes.
    """
    from mdalab.grading.self_check import check_work

    passed = check_work(path or (WORK_DIRECTORY if WORK_DIRECTORY.is_dir() else Path()))
    sys.exit(0 if passed else 1)


@main.command()
@course_option
@click.option("--lab", "labs", multiple=True, metavar="NAME", help="A lab to include; repeatable.")
@click.option(
    "--from",
    "previous_course",
    type=DIRECTORY,
    metavar="DIR",
    help="Copy the masters and settings of this course, without its students or due dates.",
)
def init(course: Path, labs: tuple[str, ...], previous_course: Path | None) -> None:
    """Create a course directory, with the labs' masters in source/.

    Without --lab, a new course has every lab. In an existing course, --lab adds a lab, and masters
    that have not been graded are updated from this version of mdalab. Your edits are kept.
    """
    from mdalab.authoring.initialization import copy_course, init_course

    if previous_course:
        copy_course(previous_course, course, labs)
    else:
        init_course(course, labs)


@main.command()
@click.option("--course", type=DIRECTORY, metavar="DIR", help="The directory of your course.")
@click.option(
    "--handout",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="ZIP",
    help="Write an installable student copy with no solutions.",
)
def release(course: Path | None, handout: Path | None) -> None:
    """Validate a course and write the students' copy.

    Without --course, --handout has the stock labs. With neither option, labs/ is rebuilt from
    solutions/ in the current directory, which must be a checkout of mdalab.
    """
    if course:
        from mdalab.authoring.course_release import release_course

        release_course(course, handout)
    elif handout:
        from mdalab.authoring.handout import write_handout

        print("No --course was given, so this handout has the stock labs.", flush=True)
        write_handout(handout)
    else:
        from mdalab.authoring.release import release_labs

        release_labs(Path())


@main.command()
@click.argument("submissions", type=EXISTING_PATH, required=False)
@course_option
@click.option(
    "--roster",
    type=EXISTING_FILE,
    metavar="CSV",
    help="Moodle's grading worksheet or Canvas's gradebook, to fill in; or a class list.",
)
@click.option("--lab", metavar="NAME", help="Grade this lab only.")
@click.option(
    "--regrade", is_flag=True, help="Run finished work again, under this version of mdalab."
)
@no_sandbox_option
def grade(
    submissions: Path | None,
    course: Path,
    roster: Path | None,
    lab: str | None,
    regrade: bool,
    no_sandbox: bool,
) -> None:
    """Grade a class: grades, feedback and a class report.

    SUBMISSIONS is a Moodle or Canvas zip, a directory of notebooks, or a directory for each student.
    Leave it out to bring the results up to date after manual grading or a change of settings.
    The course directory is created on first use. Only what has changed is run again.
    """
    from mdalab.grading import pipeline

    pipeline.grade_course(
        submissions, course, roster=roster, lab=lab, regrade=regrade, sandbox=not no_sandbox
    )


@main.command()
@course_option
@click.option("--no-open", is_flag=True, help="Print the address instead of opening a browser.")
@click.option(
    "--export",
    "export_file",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="CSV",
    help="Instead, write the ungraded answers and their rubrics to a new file.",
)
@click.option(
    "--import",
    "import_file",
    type=EXISTING_FILE,
    metavar="CSV",
    help="Instead, read the scores and comments of an exported file.",
)
def mark(course: Path, no_open: bool, export_file: Path | None, import_file: Path | None) -> None:
    """Grade written answers by question, in the browser.

    Each entry is saved as you make it, and the grades, the feedback and the class report follow.
    """
    if export_file and import_file:
        raise click.UsageError("Give --export or --import, not both.")
    from mdalab.grading.manual import server, spreadsheet

    if export_file:
        spreadsheet.export_answers(course, export_file)
    elif import_file:
        spreadsheet.import_grades(course, import_file)
    else:
        server.serve_grading_page(course, open_browser=not no_open)


@main.command()
@no_sandbox_option
def demo(no_sandbox: bool) -> None:
    """Generate a small synthetic class, grade it and print where the results are."""
    from mdalab.authoring.demo import run_demo

    run_demo(Path(), sandbox=not no_sandbox)
