"""Reading class lists, and matching paths to them. All students are synthetic."""

import pytest

from mdalab.errors import UserError
from mdalab.grading.collection.bundles import LabNames, find_candidates
from mdalab.grading.collection.identity import StudentRegistry
from mdalab.grading.collection.matching import RosterMatcher
from mdalab.grading.collection.rosters import read_roster
from mdalab.grading.collection.types import Person

PEOPLE = [
    Person("Ana Voss", "ana@example.org", ("1",)),
    Person("Ana Voss Berg", logins=("0040213",)),
    Person("Li Wang", logins=("li_wang",)),
    Person("Wang Li", logins=("wang_li",)),
    Person("张三", logins=("zs",)),
]


def read_text_roster(tmp_path, text):
    (tmp_path / "list.csv").write_text(text, encoding="utf-8")
    return read_roster(tmp_path / "list.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Surname,First name,Email\nGarcía,José,j@example.org",
        "Class of 2030\n\nE-Mail;Vorname;Name;Raum\nJ@example.org;José;García;12",
        "Tutor email\tGiven_Name\tFAMILY NAME\te-mail address\nt@example.org\tJosé\tGarcía\tj@example.org",
        "Nom,Prénom,Exam (2030),Courriel\nGarcía,José,12,j@example.org\nGarcía,José,12,j@example.org",
        "Student Name,Contact\n José  García ,j@example.org\n,\n",
    ],
)
def test_class_list_headings(tmp_path, text):
    people = read_text_roster(tmp_path, text).people
    assert list(people.values()) == [Person("José García", "j@example.org")]


def test_group_spellings_are_merged_and_placeholders_are_no_group(tmp_path):
    roster = read_text_roster(tmp_path, "id,group\na,Team 1\nb,team1\nc,-\nd,N/A\ne,Team 11\n---,")
    groups = [person.group for person in roster.people.values()]
    assert groups == ["Team 1", "Team 1", "", "", "Team 11"]


def test_copy_number_is_not_part_of_a_team_number():
    matcher = RosterMatcher({"ada": "Team 1", "bob": "Team 12"})
    assert matcher.find_candidates("team1-2") == {"ada"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\nSam Li\nSam Li", "rows 2 and 3 both list 'Sam Li'"),
        ("id,name\ns1,Ana\ns1,Bo", "rows 2 and 3 both list 's1'"),
        ("name,id\nVoss, Ana,s1", "row 2 has more cells"),
    ],
)
def test_ambiguous_class_list_is_rejected(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read_text_roster(tmp_path, text)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("VOSS, Ana - week 3", {"1"}),
        ("vossana", {"1"}),
        ("ana@example.org", {"1"}),
        ("Ana Voss Berg", {"0040213"}),
        ("report_40213", {"0040213"}),
        ("hw-li_wang", {"li_wang"}),
        ("2030_张三_quiz", {"zs"}),
        ("Li Wang", {"li_wang", "wang_li"}),
        ("Ana Voss and zs", {"1", "zs"}),
        ("Ana Lund", set()),
        ("Sheet 1 Zed", set()),
    ],
)
def test_path_names_the_students_whose_id_email_or_name_it_holds(label, expected):
    registry = StudentRegistry([], [])
    matcher = registry.build_matcher(registry.identify(PEOPLE, ""), {})
    assert find_candidates(label, LabNames({"quiz"}, ()), matcher) == expected
