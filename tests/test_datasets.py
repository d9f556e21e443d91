import hashlib
import re

import numpy as np
import pytest
import sklearn.datasets
from PIL import Image

from mdalab import datasets
from mdalab.paths import DATA


def test_every_set_has_the_checksum_that_its_readme_gives():
    expected = re.findall(
        r"([0-9a-f]{64})  (\S+)", (DATA / "README.md").read_text(encoding="utf-8")
    )
    files = {path.name: [path] for path in DATA.glob("*.csv")}
    files["orl"] = [DATA / f"orl/s{s}/{k}.pgm" for s in range(1, 41) for k in range(1, 11)]
    joined = {name: b"".join(path.read_bytes() for path in paths) for name, paths in files.items()}
    assert set(expected) == {(hashlib.sha256(data).hexdigest(), n) for n, data in joined.items()}


@pytest.mark.parametrize(
    ("name", "shape", "categorical"),
    [
        ("wine", (178, 14), 1),
        ("decathlon", (41, 13), 1),
        ("orange", (12, 8), 0),
        ("ozone", (112, 13), 2),
        ("vnf", (1232, 14), 14),
        ("loire_wines", (21, 31), 2),
        ("pupils", (4106, 14), 0),
    ],
)
def test_datasets_contain_numbers_and_categories(name, shape, categorical):
    frame = getattr(datasets, f"load_{name}")()
    assert frame.shape == shape
    assert frame.select_dtypes("category").shape[1] == categorical
    assert frame.select_dtypes("number").shape[1] == shape[1] - categorical


def test_loire_wine_row_names_have_no_trailing_spaces():
    row_names = datasets.load_loire_wines().index
    assert row_names.tolist() == row_names.str.strip().tolist()
    assert {"2EL", "T1"} <= set(row_names)


def test_wine_is_that_of_scikit_learn():
    X, y = sklearn.datasets.load_wine(return_X_y=True)
    np.testing.assert_array_equal(datasets.load_wine().astype(float), np.c_[X, y + 1])


def test_no_face_is_sheared():
    faces = datasets.load_orl()
    assert faces.images.shape == (400, 112, 92)
    assert faces.person[::10].tolist() == [f"s{s}" for s in range(1, 41)]
    # Below a missing pixel, every row would match the one above better if moved sideways.
    images = faces.images[[79, 87]].astype(int)
    steps = [np.abs(np.roll(images[:, 1:], k, 2) - images[:, :-1]).sum((1, 2)) for k in (0, -1, 1)]
    assert (np.argmin(steps, axis=0) == 0).all()


def test_directory_is_read_in_natural_order_without_metadata_files(tmp_path):
    for person in ("p10", "P2", "Zoë"):
        (tmp_path / person).mkdir()
        for name, level in {"10.PNG": 100, "2.jpg": 20, "1.pgm": 10}.items():
            size = (16, 20) if level == 100 else (8, 10)
            Image.new("L", size, level).save(tmp_path / person / name)
        for metadata_name in (".DS_Store", "Thumbs.db", "README", "._1.pgm"):
            (tmp_path / person / metadata_name).write_bytes(b"x")
    (tmp_path / "README").write_bytes(b"x")
    faces = datasets.load_orl(tmp_path)
    assert faces.images.shape == (9, 10, 8)
    assert faces.person[::3].tolist() == ["P2", "p10", "Zoë"]
    assert faces.images[:3, 0, 0].tolist() == [10, 20, 100]

    (tmp_path / "P2" / "3.png").write_bytes(b"x")
    with pytest.raises(ValueError, match=r"3\.png is not a readable image"):
        datasets.load_orl(tmp_path)
    with pytest.raises(ValueError, match="one subdirectory"):
        datasets.load_orl(tmp_path / "P2")
