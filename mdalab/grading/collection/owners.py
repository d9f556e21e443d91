"""Decide which students each bundle belongs to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mdalab.grading.collection import moodle
from mdalab.grading.collection.bundles import LabNames, find_candidates
from mdalab.grading.collection.identity import StudentRegistry
from mdalab.grading.collection.matching import RosterMatcher
from mdalab.grading.collection.types import CANVAS, MOODLE, Bundle, Person


@dataclass(frozen=True)
class Owner:
    """One student or one team. Without `students`, the bundle is unmatched for `reason`."""

    students: tuple[str, ...] = ()
    team: str = ""
    reason: str = ""


type Owners = dict[Bundle, Owner]

NOT_ON_ROSTER = Owner(reason="it names no student on the roster")


def match_worksheet(
    bundles: Sequence[Bundle], worksheet: moodle.Worksheet, students: Mapping[int, str]
) -> Owners:
    """`students` maps the rows of `worksheet` to student ids."""
    owners = dict.fromkeys(bundles, NOT_ON_ROSTER)
    for bundle, rows in moodle.match_bundles(worksheet, bundles).items():
        owners[bundle] = Owner(tuple(students[row] for row in rows))
    return owners


def match_gradebook(bundles: Sequence[Bundle], people: Mapping[str, Person]) -> Owners:
    """`people` maps student ids to the rows of a Canvas gradebook."""
    students = {person.canvas_id: student for student, person in people.items()}
    # For a name that ends in "_12", the prefix "cy_12_13_913" would be read as user 12.
    names = {name.casefold().replace(" ", "") for p in people.values() for name in _list_names(p)}
    return {
        bundle: Owner((students[bundle.user_id],))
        if bundle.user_id in students and f"{bundle.label}_{bundle.user_id}" not in names
        else NOT_ON_ROSTER
        for bundle in bundles
    }


def match_labels(bundles: Sequence[Bundle], matcher: RosterMatcher, lab_names: LabNames) -> Owners:
    """Apply the rule for rosters to each bundle's label."""
    owners = {}
    for bundle in bundles:
        students = find_candidates(bundle.label, lab_names, matcher)
        if matcher.is_unambiguous(students):
            owners[bundle] = Owner(tuple(sorted(students)))
        elif students:
            owners[bundle] = Owner(reason=f"it could belong to {' or '.join(sorted(students))}")
        else:
            owners[bundle] = NOT_ON_ROSTER
    # Two accounts of the platform are two people, even if the roster has only one of that name.
    counts = Counter(owner for bundle, owner in owners.items() if bundle.user_id)
    for bundle, owner in owners.items():
        if len(owner.students) == 1 and counts[owner] > 1:
            owners[bundle] = Owner(reason=f"{counts[owner]} accounts match {owner.students[0]}")
    return owners


def match_directories(bundles: Sequence[Bundle], listed_students: set[str] | None) -> Owners:
    """Match the directories of the course's submitted/, which are named by student id."""
    owners = {}
    for bundle in bundles:
        if not any(each.nbgrader_lab for each in bundle.files):
            owners[bundle] = Owner(reason="it is not in submitted/<student>/<lab>/")
        elif listed_students is None or bundle.label in listed_students:
            owners[bundle] = Owner((bundle.label,))
        else:
            owners[bundle] = NOT_ON_ROSTER
    return owners


def identify_without_roster(
    bundles: Sequence[Bundle],
    platform: str,
    registry: StudentRegistry,
    lab: str | None,
    lab_names: LabNames,
) -> Owners:
    """Take each label for a student. A loose file that is not work only joins such a student."""
    people = {
        bundle: _make_person(bundle, platform)
        for bundle in bundles
        if any(
            not each.is_standalone or each.file.is_work or lab_names.is_export(each.name)
            for each in bundle.files
        )
    }
    distinct_people = list(dict.fromkeys(people.values()))
    students = dict(
        zip(distinct_people, registry.identify(distinct_people, lab or ""), strict=True)
    )
    owners = {bundle: Owner((students[person],)) for bundle, person in people.items()}
    loose_bundles = [bundle for bundle in bundles if bundle not in owners]
    if loose_bundles:
        matcher = registry.build_matcher(students.values(), {})
        matches = match_labels(loose_bundles, matcher, lab_names)
        owners |= {bundle: owner for bundle, owner in matches.items() if owner.students}
    return owners


def _make_person(bundle: Bundle, platform: str) -> Person:
    person = Person(bundle.label)
    if platform == MOODLE:
        return replace(person, moodle_id=bundle.user_id)
    if platform == CANVAS:
        return replace(person, canvas_id=bundle.user_id)
    return replace(person, logins=(bundle.label,))


def _list_names(person: Person) -> list[str]:
    return [person.name, "".join(reversed(person.name.rsplit(" ", 1)))]
