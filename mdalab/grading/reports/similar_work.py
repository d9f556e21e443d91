"""The class report's section on similar work: read the answers, and lay out the similar pairs."""

import json
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from mdalab.files import compute_digest
from mdalab.grading.course.directory import Course
from mdalab.grading.reports import similarity
from mdalab.grading.reports.sections import list_sections, read_executed_notebook
from mdalab.grading.reports.similarity import Answers, CodeAnswer, SimilarPair
from mdalab.grading.scoring.student_grade import StudentGrade
from mdalab.grading.storage.answer_digests import group_cells_by_answer
from mdalab.grading.storage.gradebook import Gradebook
from mdalab.grading.storage.runs import RunRecord
from mdalab.notebooks.master import Master
from mdalab.notebooks.types import Cell

MAX_LISTED_PAIRS = 50
MAX_ANSWER_CHARACTERS = 5000


class Comparison(TypedDict):
    title: str
    similarity: float | None  # None for a shared mistake
    mistake: str | None
    sides: list[list[tuple[str, bool]]]  # each answer as (text, is_shared) segments


class ListedPair(TypedDict):
    students: list[list[str]]  # for each side, one student or the members of a team
    comparisons: list[Comparison]


class SimilarWork(TypedDict):
    pair_count: int
    pairs: list[ListedPair]  # the first MAX_LISTED_PAIRS


def build_similar_work(
    course: Course, gradebook: Gradebook, masters: list[Master], grades: Mapping[str, StudentGrade]
) -> SimilarWork:
    """Compare the submissions of one lab. The result is cached until one of its inputs changes."""
    lab = masters[0].lab
    members = defaultdict(list)
    for student, record in sorted(gradebook.submissions.load_by_student(lab).items()):
        if student in grades and grades[student].scores:
            members[record.team, "" if record.team else student].append(student)
    teams = list(members.values())
    runs = [gradebook.runs.load_by_notebook(team[0], lab) for team in teams]
    provided_text = "\n".join(cell.released_source for master in masters for cell in master.cells)
    code = [Path(path).read_bytes() for path in (__file__, similarity.__file__)]
    digest = compute_digest(teams, runs, provided_text, *code)
    cache_path = course.private / "similar_work" / f"{lab}.json"
    with suppress(FileNotFoundError, ValueError, KeyError):
        return json.loads(cache_path.read_bytes())[digest]

    submissions = [
        _read_answers(course, team[0], masters, team_runs)
        for team, team_runs in zip(teams, runs, strict=True)
    ]
    pairs = similarity.find_similar_pairs(submissions, provided_text)
    ignored = set(similarity.list_shingles(provided_text))
    titles = {
        f"{master.name}/{section.name}": section.title
        for master in masters
        for section in list_sections(master)
    }
    listed_pairs = [
        ListedPair(
            students=[teams[index] for index in pair.indices],
            comparisons=_list_comparisons(pair, submissions, ignored, titles),
        )
        for pair in pairs[:MAX_LISTED_PAIRS]
    ]
    result = SimilarWork(pair_count=len(pairs), pairs=listed_pairs)
    course.write_file(cache_path, json.dumps({digest: result}))
    return result


def _read_answers(
    course: Course, student: str, masters: list[Master], runs: Mapping[str, RunRecord]
) -> Answers:
    """Questions are keyed by `notebook/grade_id`. Unanswered code is omitted."""
    written, code = {}, {}
    for master in masters:
        groups = group_cells_by_answer(read_executed_notebook(course, student, master), master)
        cells = {cell.grade_id: cell for cell in master.cells}
        all_scores = runs.get(master.name, RunRecord()).scores
        for section in list_sections(master):
            cell, question = cells[section.name], f"{master.name}/{section.name}"
            source = _join_sources(groups.get(section.name, []), cell.cell_type)
            scores = [all_scores[name] for name in section.cell_names if name in all_scores]
            is_changed = source.split() not in ([], cell.released_source.split())
            if cell.cell_type == "markdown":
                written[question] = source
            elif is_changed and any(score.answered for score in scores):
                mistake = next((score.mistake for score in scores if score.mistake), None)
                code[question] = CodeAnswer(source, all(score.passed for score in scores), mistake)
    return Answers(written, code)


def _join_sources(cells: list[Cell], cell_type: str) -> str:
    sources = (cell["source"] for cell in cells if cell["cell_type"] == cell_type)
    return "\n\n".join(sources).strip()[:MAX_ANSWER_CHARACTERS]


def _list_comparisons(
    pair: SimilarPair,
    submissions: list[Answers],
    ignored: set[similarity.Shingle],
    titles: Mapping[str, str],
) -> list[Comparison]:
    first, second = (submissions[index] for index in pair.indices)
    comparisons = []
    for question in [*pair.text_similarities, *pair.mistake_questions]:
        mistake = None
        if question in pair.text_similarities:
            texts = first.written[question], second.written[question]
            shared = set.intersection(*(set(similarity.list_shingles(text)) for text in texts))
            sides = [similarity.split_shared_text(text, shared - ignored) for text in texts]
        else:
            answers = first.code[question], second.code[question]
            sides = [[(answer.source, False)] for answer in answers]
            mistake = answers[0].mistake if answers[0].mistake == answers[1].mistake else None
        comparisons.append(
            Comparison(
                title=titles[question],
                similarity=pair.text_similarities.get(question),
                mistake=mistake,
                sides=sides,
            )
        )
    return comparisons
