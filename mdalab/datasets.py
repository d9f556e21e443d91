"""The course's data sets. They load offline; data/README.md gives their authors and terms."""

import re
from collections import Counter
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdalab.methods.images import read_image
from mdalab.paths import DATA

NON_IMAGE_NAME = re.compile(
    r"thumbs\.db|desktop\.ini|icon\r|readme.*|.*\.(txt|md|csv|json|xmp)", re.I
)


def load_wine() -> pd.DataFrame:
    """Load 178 wines: 13 chemical measurements, then the categorical `cultivar` (1, 2 or 3)."""
    return _read_dataset("wine", None).astype({"cultivar": "category"})


def load_decathlon() -> pd.DataFrame:
    """Load 41 performances: the ten events, then `Rank`, `Points` and the categorical `Competition`."""
    return _read_dataset("decathlon", "athlete").astype({"Competition": "category"})


def load_orange() -> pd.DataFrame:
    """Load 12 orange juices scored on 8 sensory attributes, with missing values."""
    return _read_dataset("orange", "juice")


def load_ozone() -> pd.DataFrame:
    """Load 112 days in Rennes, with missing values.

    11 numeric columns precede the categorical `vent` (wind) and `pluie` (rain).
    """
    return _read_dataset("ozone", "day").astype({"vent": "category", "pluie": "category"})


def load_vnf() -> pd.DataFrame:
    """Load a survey of 1,232 canal users: 14 variables coded "1", "2" or "3", with missing values."""
    answers = _read_dataset("vnf", "respondent", dtype=str).astype("category")
    return answers.set_axis(answers.index.astype(int))


def load_loire_wines() -> pd.DataFrame:
    """Load 21 Loire wines: the categorical `Label` and `Soil`, then 29 sensory scores.

    The scores are in groups of 5 (odour at rest), 3 (appearance), 10 (odour after shaking),
    9 (taste) and 2 (overall judgement).
    """
    return _read_dataset("loire_wines", "wine").astype({"Label": "category", "Soil": "category"})


def load_pupils() -> pd.DataFrame:
    """Load 4,106 pupils in 216 schools, with missing values. Every column is stored as a number.

    `sch` and `pup` identify the school and the pupil. `iqv` and `iqp` are verbal and performance
    IQ, `ses` is socio-economic status, `sex` and `min` (minority) are 0 or 1, and `rpg` counts
    repeated groups. `lpr`, `lpo`, `apr` and `apo` are the language and arithmetic pre-tests and
    post-tests. `den` (denomination, coded 1 to 4) and `ssi` (socio-economic status) describe the school.
    """
    return _read_dataset("pupils", None)


@dataclass(frozen=True, repr=False, eq=False)
class Faces:
    """Face images, sorted by person. `faces[rows]` selects some of them."""

    images: NDArray[np.uint8]  #: (n, height, width)
    person: NDArray[np.str_]  #: (n,): the name of each image's directory
    number: NDArray[np.int_]  #: (n,): 1 for a person's first image, 2 for the second, …

    @property
    def X(self) -> NDArray[np.float64]:
        """One image per row, (n, height · width), as floats: safe to subtract."""
        return self.images.reshape(len(self), -1).astype(float)

    def split(self, n_train: int = 5) -> tuple[Faces, Faces]:
        """Return each person's first `n_train` images, and the rest."""
        return self[self.number <= n_train], self[self.number > n_train]

    def __getitem__(self, rows: Any) -> Faces:
        rows = np.atleast_1d(np.arange(len(self))[rows])
        return Faces(self.images[rows], self.person[rows], self.number[rows])

    def __len__(self) -> int:
        return len(self.images)

    def __repr__(self) -> str:
        n, height, width = self.images.shape
        return (
            f"Faces: {n} images of {len(set(self.person))} people, {height} × {width} pixels\n"
            "  fields: images, person, number, X, split()"
        )


def load_orl(folder: str | PathLike[str] | None = None) -> Faces:
    """Load the 400 ORL faces, by courtesy of AT&T Laboratories Cambridge, or those in `folder`.

    `folder` has one subdirectory of images per person. Both are read in natural order (s2 before s10).
    Images of another size are resized to the most common size, or to ORL's 112 × 92 if
    that is large, as a photograph's is.
    """
    root = DATA / "orl" if folder is None else Path(folder).expanduser()
    if not root.is_dir():
        raise FileNotFoundError(f"There is no directory at {root}.")
    files = [
        (person.name, number, path)
        for person in _list_directory(root)
        if person.is_dir()
        for number, path in enumerate(filter(_may_be_image, _list_directory(person)), start=1)
    ]
    if not files:
        raise ValueError(
            f"{root} must contain one subdirectory of images per person, but it has none."
        )
    people, numbers, paths = zip(*files, strict=True)
    shape = (112, 92) if folder is None else _choose_image_shape(paths)
    images = np.stack([read_image(path, shape) for path in paths])
    return Faces(images, np.array(people), np.array(numbers))


def _choose_image_shape(paths: tuple[Path, ...]) -> tuple[int, int]:
    sample = paths[:: max(1, len(paths) // 5)]
    height, width = Counter(read_image(path).shape for path in sample).most_common(1)[0][0]
    return (height, width) if height * width <= 256 * 256 else (112, 92)


def _list_directory(directory: Path) -> list[Path]:
    """List the entries of `directory` that are not hidden, in natural sort order."""

    def make_sort_key(path: Path) -> tuple[list[Any], str]:
        parts = re.split(r"(\d+)", (path.name if path.is_dir() else path.stem).casefold())
        return [int(part) if k % 2 else part for k, part in enumerate(parts)], path.name

    hidden_prefixes = (".", "__MACOSX")
    return sorted(
        (p for p in directory.iterdir() if not p.name.startswith(hidden_prefixes)),
        key=make_sort_key,
    )


def _may_be_image(path: Path) -> bool:
    return path.is_file() and not NON_IMAGE_NAME.fullmatch(path.name)


def _read_dataset(name: str, index_name: str | None, dtype: type | None = None) -> pd.DataFrame:
    frame = pd.read_csv(DATA / f"{name}.csv", index_col=0, dtype=dtype, encoding="utf-8")
    return frame.rename_axis(index_name)
