import subprocess
import sys

import pytest

from mdalab.errors import UserError
from mdalab.exercises import kl_transform, load_lab

CODE = "from mdalab.exercises.{} import check, hint, my"
MODULE = "from mdalab.checks import Lab\nlab = Lab({!r})\n"


def write_module(directory, name, source):
    directory.mkdir(exist_ok=True)
    (directory / f"{name}.py").write_text(source, encoding="utf-8")
    return CODE.format(name), directory


def test_module_beside_the_master_is_reloaded_only_after_an_edit(tmp_path):
    location = write_module(tmp_path / "lab", "synthetic", MODULE.format("first"))
    assert load_lab(*location) is load_lab(*location)
    write_module(tmp_path / "lab", "synthetic", MODULE.format("second"))
    assert load_lab(*location).name == "second"
    assert [path.name for path in (tmp_path / "lab").iterdir()] == ["synthetic.py"]


def test_module_imports_from_the_working_directory(tmp_path):
    write_module(tmp_path, "synthetic", MODULE.format("first"))
    program = "from mdalab.exercises.synthetic import lab; print(lab.name)"
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert output.strip() == "first"


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("synthetic", "x = 1\nundefined", "synthetic.py, line 2: NameError"),
        ("synthetic", "x = 1\ndef", "SyntaxError.*line 2"),
        ("synthetic", "x = 1", "must define `lab`"),
        ("wine", MODULE.format("wine"), "is a module of mdalab"),
    ],
)
def test_invalid_module_is_rejected(tmp_path, name, source, message):
    with pytest.raises(UserError, match=message):
        load_lab(*write_module(tmp_path / "lab", name, source))


def test_two_labs_cannot_share_a_module_name(tmp_path):
    write_module(tmp_path / "first", "synthetic", MODULE.format("first"))
    with pytest.raises(UserError, match="another lab of the course"):
        load_lab(*write_module(tmp_path / "second", "synthetic", MODULE.format("second")))


def test_extending_a_copy_leaves_the_stock_lab_unchanged():
    lab = kl_transform.lab.copy()

    @lab.exercise(lambda rng: [(1,)], hints=[])
    def added(x):
        return x

    assert "covariance" in lab["added"].reference_dependencies
    assert "added" not in kl_transform.lab.exercises
