"""Read and validate the TOML file that holds a lab's quizzes."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from mdalab.errors import UserError

BUNDLED_DIRECTORY = Path(__file__).parent


@dataclass(frozen=True)
class Choice:
    text: str
    explanation: str
    correct: bool = False


@dataclass(frozen=True)
class Question:
    text: str
    choices: list[Choice]


def load_quiz(lab: str, name: str) -> list[Question]:
    """Return the questions of the quiz `name` in `lab`.toml."""
    path = _find_quiz_file(lab)
    quizzes = read_quiz_file(path)
    if name not in quizzes:
        raise UserError(f"{path.name} has no quiz {name!r}. Its quizzes are: {', '.join(quizzes)}.")
    return quizzes[name]


def read_quiz_file(path: Path) -> dict[str, list[Question]]:
    """Return the questions of each quiz in `path`, by the quiz's name."""
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise UserError(f"{path.name} is not valid TOML in UTF-8: {error}") from error
    quizzes = {}
    for name, tables in document.items():
        if not isinstance(tables, list):
            raise UserError(f"{path.name}: start each question of {name!r} with [[{name}]].")
        quizzes[name] = [
            _parse_question(table, f"{path.name}, question {number} of {name!r}")
            for number, table in enumerate(tables, start=1)
        ]
    return quizzes


def _find_quiz_file(lab: str) -> Path:
    for directory in (Path.cwd(), BUNDLED_DIRECTORY):
        if (path := directory / f"{lab}.toml").is_file():
            return path
    bundled_names = ", ".join(sorted(path.stem for path in BUNDLED_DIRECTORY.glob("*.toml")))
    raise UserError(
        f"There is no {lab}.toml in {Path.cwd()}. The labs with bundled quizzes are: {bundled_names}."
    )


def _parse_question(table: object, location: str) -> Question:
    match table:
        case {"question": str(text), "choices": [_, _, *_] as entries, **extra} if not extra:
            choices = [
                _parse_choice(entry, f"{location}, choice {number}")
                for number, entry in enumerate(entries, start=1)
            ]
        case _:
            raise UserError(
                f"{location}: expected only `question`, a string, and `choices`, two or more tables."
            )
    if (correct_count := sum(choice.correct for choice in choices)) != 1:
        raise UserError(
            f"{location}: expected 1 choice with correct = true, found {correct_count}."
        )
    return Question(text, choices)


def _parse_choice(table: object, location: str) -> Choice:
    match table:
        case {"text": str(text), "explanation": str(explanation), **extra}:
            correct = extra.pop("correct", False)
            if isinstance(correct, bool) and not extra:
                return Choice(text, explanation, correct)
    raise UserError(
        f"{location}: expected only the strings `text` and `explanation`, "
        "and optionally `correct`, true or false."
    )
