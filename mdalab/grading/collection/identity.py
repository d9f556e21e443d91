"""One id for each student through the term, whatever each roster or download calls them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from mdalab.errors import UserError
from mdalab.grading.collection.matching import RosterMatcher
from mdalab.grading.collection.moodle import is_name_compatible
from mdalab.grading.collection.names import make_name_key, sanitize_name, split_words
from mdalab.grading.collection.types import Person
from mdalab.grading.storage.students import IdentityRecord, StudentRecord


class StudentRegistry:
    """An in-memory index of the course's students, which lists its changes for the caller to save."""

    def __init__(self, students: Iterable[StudentRecord], identities: Iterable[IdentityRecord]):
        self.registered: dict[str, str] = {}  # student -> email address
        self.added_identities: list[IdentityRecord] = []
        self.removed_identities: list[tuple[IdentityRecord, str]] = []  # each with its new student
        self._students: dict[tuple[str, str], set[str]] = defaultdict(set)  # by kind and key
        self._keys: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)  # key -> lab
        self._ids: dict[str, str] = {}  # by case-folded id, since ids name directories
        for identity in identities:
            self._index(identity.student, identity.kind, identity.key, identity.lab)
        for student in students:
            self._ids[student.id.casefold()] = student.id
            self._index(student.id, "id", student.id)
            self._index(student.id, "name", make_name_key(student.name or student.id))
            self._index(student.id, "email", student.email.casefold())
            self._index(student.id, "canvas", student.lms_user_id)

    def find_students(self, name: str) -> set[str]:
        """Return the students whom `name`, from the settings, may mean."""
        keys = [("id", name), ("email", name.casefold()), ("login", name), ("canvas", name)]
        keys.append(("name", make_name_key(name)))
        return next((self._students[key] for key in keys if self._students[key]), set())

    def find_by_lms_id(self, person: Person, lab: str) -> str | None:
        """Return the student with the Canvas id or the participant id of `person`."""
        labs = self._find_participants(person)
        students = self._students["canvas", person.canvas_id] or set(labs)
        students = students & self._students["email", person.email] or students
        students = {student for student in students if labs.get(student) == lab} or students
        return min(students) if len(students) == 1 else None

    def find_worksheet_lab(self, people: Iterable[Person]) -> str | None:
        """Return the one lab whose Moodle assignment is known to have these participants."""
        labs = {lab for person in people for lab in self._find_participants(person).values()}
        return labs.pop() if len(labs) == 1 else None

    def has_email(self, student: str) -> bool:
        return bool(self._keys[student, "email"])

    def build_matcher(
        self, students: Iterable[str] | None, groups: Mapping[str, str]
    ) -> RosterMatcher:
        """Index `students`, or every student if it is None."""
        matcher = RosterMatcher(groups)
        for student in self._ids.values() if students is None else students:
            logins = [*self._keys[student, "login"], *self._keys[student, "email"]]
            matcher.add_student(student, logins, self._keys[student, "name"])
        return matcher

    def identify(self, people: Sequence[Person], lab: str) -> list[str]:
        """Return the student id of each of these distinct `people`, registering new students."""
        name_counts = Counter(make_name_key(person.name) for person in people)
        email_counts = Counter(person.email for person in people)
        ids: dict[int, str] = {}
        assigned: set[str] = set()
        for index, person in enumerate(people):
            if student := self._find_by_key(person, email_counts, assigned):
                ids[index] = student
                assigned.add(student)
                self._reject_reused_id(student, person, name_counts)
        for index, person in enumerate(people):
            if index not in ids:
                is_unique = name_counts[make_name_key(person.name)] == 1
                student = self._find_by_name(person, lab, assigned) if is_unique else None
                ids[index] = student or self._make_id(person, is_unique)
                assigned.add(ids[index])
            self.register(ids[index], person, lab)
        logins = {ids[index]: person.logins for index, person in enumerate(people)}
        for student, listed_logins in logins.items():  # a corrected roster moves a login
            for login in listed_logins:
                for other in self._students["login", login] & assigned:
                    if login not in logins[other]:
                        self._remove(other, "login", login, student)
        return [ids[index] for index in range(len(people))]

    def register(self, student: str, person: Person, lab: str) -> None:
        """Record that `student` is `person`."""
        self.registered[student] = self.registered.get(student) or person.email
        self._ids[student.casefold()] = student
        self._index(student, "id", student)
        for other, other_lab in self._find_participants(person).items():
            if other != student and other_lab == lab:  # matched by name before this roster came
                self._remove(other, "moodle", person.moodle_id, student)
        names = (person.name, person.email.partition("@")[0])
        for kind, key in [*_list_keys(person), *(("name", make_name_key(n)) for n in names)]:
            stored_lab = self._keys[student, kind].get(key)
            if key and (stored_lab is None or (kind == "moodle" and stored_lab != lab)):
                self.added_identities.append(IdentityRecord(student, kind, key, lab))
                self._index(student, kind, key, lab)

    def _find_participants(self, person: Person) -> dict[str, str]:
        """Map each student with this participant id to its lab. A group's id may be the same."""
        return {
            student: self._keys[student, "moodle"][person.moodle_id]
            for student in self._students["moodle", person.moodle_id]
            if any(is_name_compatible(person, name) for name in self._keys[student, "name"])
        }

    def _find_by_key(self, person: Person, emails: Counter[str], assigned: set[str]) -> str | None:
        keys = _list_keys(person)
        for login in person.logins[:1]:
            keys += [("id", login), ("email", login.casefold())]
        for kind, key in keys:
            if kind == "email" and emails[key] > 1:  # a placeholder, or a shared address
                continue
            students = self._students[kind, key] - assigned
            if kind == "moodle":  # exclude a student who is on this roster under another address
                students = {
                    student
                    for student in students.intersection(self._find_participants(person))
                    if not any(emails[e] for e in self._keys[student, "email"] if e != person.email)
                }
            if students:
                return min(students)
        return None

    def _reject_reused_id(self, student: str, person: Person, name_counts: Counter[str]) -> None:
        """Raise UserError if only an id links `person` to `student`, whose name is in another row."""
        names = self._keys[student, "name"]
        if (
            person.logins
            and not person.canvas_id
            and person.email not in self._keys[student, "email"]
            and person.logins != (person.name,)
            and make_name_key(person.name) not in names
            and any(name_counts[name] for name in names)
        ):
            raise UserError(
                f"The roster gives the id {person.logins[0]!r} to {person.name}, but an earlier one "
                "gave it to another student who is still listed. Correct the roster, or delete "
                "its id column to match by name."
            )

    def _find_by_name(self, person: Person, lab: str, assigned: set[str]) -> str | None:
        students = self._students["name", make_name_key(person.name)] - assigned
        students = {student for student in students if not self._conflicts(student, person, lab)}
        return students.pop() if len(students) == 1 else None

    def _conflicts(self, student: str, person: Person, lab: str) -> bool:
        """Whether `student` has an id that shows them to be a namesake of `person`."""
        if (
            (person.moodle_id and lab in self._keys[student, "moodle"].values())
            or (person.email and self._keys[student, "email"])
            or (person.canvas_id and self._keys[student, "canvas"])
        ):
            return True
        known_logins = [split_words(login) for login in self._keys[student, "login"]]
        logins = [split_words(login) for login in person.logins]
        if person.logins == (person.name,):  # only a file's name; yet li_wang is not wang_li
            known_logins = [words for words in known_logins if sorted(words) == sorted(logins[0])]
        return bool(logins and known_logins) and not any(w in known_logins for w in logins)

    def _make_id(self, person: Person, is_unique: bool) -> str:
        has_login = person.logins and not person.canvas_id
        name = sanitize_name(person.logins[0] if has_login else person.name)
        suffix = "" if has_login else person.moodle_id or person.canvas_id or person.email
        has_namesake = not is_unique or self._students["name", make_name_key(person.name)]
        student = f"{name} ({sanitize_name(suffix)})" if suffix and has_namesake else name
        count = 1
        while student.casefold() in self._ids:
            count += 1
            student = f"{name} ({count})"
        return student

    def _remove(self, student: str, kind: str, key: str, new_student: str) -> None:
        lab = self._keys[student, kind].pop(key)
        self._students[kind, key].remove(student)
        self.removed_identities.append((IdentityRecord(student, kind, key, lab), new_student))

    def _index(self, student: str, kind: str, key: str, lab: str = "") -> None:
        if key:
            self._students[kind, key].add(student)
            self._keys[student, kind][key] = lab or self._keys[student, kind].get(key, "")


def _list_keys(person: Person) -> list[tuple[str, str]]:
    """List the kind and key of each id of `person`, the most reliable first."""
    keys = [("email", person.email), ("canvas", person.canvas_id), ("moodle", person.moodle_id)]
    return keys + [("login", login) for login in person.logins]
