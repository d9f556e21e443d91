import pytest

from mdalab.notebooks.local_files import find_local_files
from tests.grading.submissions import build_code_cell, build_text_cell


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "work" / "data").mkdir(parents=True)
    for name in ("data/a.csv", "b.csv", "figure.png", "inner.py", "../outside.csv"):
        (tmp_path / "work" / name).touch()
    (tmp_path / "work" / "tools.py").write_text("import inner, tools", encoding="utf-8")
    return tmp_path / "work"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("pd.read_csv('./b.csv').to_csv('data/a.csv')", ["b.csv"]),
        ("def load():\n    return open('data/a.csv', 'rb')", ["data/a.csv"]),
        ("Path('data') / name", ["data/a.csv"]),
        ("from tools import double", ["inner.py", "tools.py"]),
        ("%run -i inner.py", ["inner.py"]),
        ("np.loadtxt('../outside.csv')", ["../outside.csv"]),
        ("plt.savefig('figure.png'); open('b.csv', mode='w')", []),
        ("# b.csv\nimport numpy\ninner = ['', '.', '..', '/', '~x', '\\0', 'x' * 9]", []),
        (repr("long " * 2000), []),
    ],
    ids=range(9),
)
def test_code_references_are_found(directory, source, expected):
    assert list(find_local_files([build_code_cell(source)], directory)) == expected


def test_linked_image_is_found(directory):
    cell = build_text_cell("Unlike b.csv: ![](figure.png)")
    assert find_local_files([cell], directory) == {"figure.png": directory / "figure.png"}
