"""The rule for rosters: a path belongs to the one student whose id, email or name it holds."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import permutations

from mdalab.grading.collection.names import (
    WORD,
    fold_text,
    make_group_key,
    make_name_key,
    split_words,
)

MAX_SPAN_WORDS = 10
MAX_PERMUTED_WORDS = 4
MIN_EMBEDDED_LENGTH = 4  # a shorter number or group name could be any part of a file's name

type Span = tuple[int, int]  # the start and stop index in a label's words


class RosterMatcher:
    """An index from ids, email addresses, names and group names to students."""

    def __init__(self, groups: Mapping[str, str]) -> None:
        """`groups` maps each member of a team to the team's name."""
        self._groups = groups
        self._members: dict[str, set[str]] = defaultdict(set)
        self._student_ids: set[str] = set()
        self._by_login: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_joined_name: dict[str, set[str]] = defaultdict(set)  # as in Canvas's "vossana"
        self._by_group: dict[str, set[str]] = defaultdict(set)
        for student, group in groups.items():
            self._members[group].add(student)
            for name in (group, f"group {group}", f"team {group}"):
                self._by_group[make_group_key(name)].add(student)

    def add_student(self, student: str, logins: Iterable[str], names: Iterable[str]) -> None:
        """Index `student`. `logins` includes email addresses."""
        self._student_ids.add(student)
        for login in logins:
            if " " not in login:  # otherwise it is a name, which a namesake may share
                self._by_login[_make_login_key(login)].add(student)
        for name in names:
            self._by_name[make_name_key(name)].add(student)
            if 1 < len(words := split_words(name)) <= MAX_PERMUTED_WORDS:
                for ordered_words in permutations(words):
                    self._by_joined_name["".join(ordered_words)].add(student)

    def find_candidates(self, label: str) -> set[str]:
        """Return the students whom `label` may name, with their teammates."""
        if label in self._student_ids and len(self._by_name.get(make_name_key(label), ())) < 2:
            return self.add_teammates({label})
        matches = self._find_spans(label)
        # "Ana Voss Berg" does not also name Ana Voss.
        candidate_sets = [
            self.add_teammates(students)
            for span, students in matches.items()
            if not any(s != span and s[0] <= span[0] and span[1] <= s[1] for s in matches)
        ]
        if not candidate_sets:
            return set()
        return set.intersection(*candidate_sets) or set.union(*candidate_sets)

    def is_unambiguous(self, candidates: set[str]) -> bool:
        """Whether `candidates` is one student or one team."""
        return bool(candidates) and candidates == self.add_teammates({min(candidates)})

    def is_exact_match(self, label: str) -> bool:
        """Whether `label` names a student and holds nothing else."""
        return label in self._student_ids or (0, len(split_words(label))) in self._find_spans(label)

    def add_teammates(self, students: set[str]) -> set[str]:
        groups = {self._groups[student] for student in students if student in self._groups}
        return students.union(*(self._members[group] for group in groups))

    def _find_spans(self, label: str) -> dict[Span, set[str]]:
        text = fold_text(label)
        words = list(WORD.finditer(text))
        spans = {}
        for start in range(len(words)):
            for stop in range(start + 1, min(start + MAX_SPAN_WORDS, len(words)) + 1):
                fragment = text[words[start].start() : words[stop - 1].end()]
                if students := self._look_up(fragment, is_whole=stop - start == len(words)):
                    spans[start, stop] = students
        return spans

    def _look_up(self, fragment: str, is_whole: bool) -> set[str]:
        words = WORD.findall(fragment)
        joined = "".join(words)
        is_short = not is_whole and len(joined) < MIN_EMBEDDED_LENGTH
        if is_short and joined.isdigit():
            return set()
        students = set() if is_short else self._by_group.get(make_group_key(fragment), set())
        if logins := self._by_login.get(_make_login_key(fragment)):
            return students | logins
        # One word, such as the "ana" of ana@example.org, may be part of another person's name.
        if is_whole or not (fragment.isascii() and fragment.isalpha()):
            students = students | self._by_name.get(" ".join(sorted(words)), set())
        if is_whole and not students:
            students = self._by_name.get(joined, set())
        if len(words) == 1:
            students = students | self._by_joined_name.get(joined, set())
        return students


def _make_login_key(login: str) -> str:
    """Ignore case, and the leading zeros that a spreadsheet removes from a number."""
    return login.lstrip("0") if login.isdigit() else fold_text(login).strip("_-.")
