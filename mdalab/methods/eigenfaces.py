"""Recognise a face by its coordinates on the eigenfaces, and reject strangers and non-faces."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._archive import read_arrays, write_arrays
from mdalab.methods._face_likeness import FaceLikeness
from mdalab.methods._labels import validate_classes
from mdalab.methods._thresholds import estimate_face_threshold, estimate_stranger_threshold
from mdalab.methods._validation import (
    NUMERIC_KINDS,
    Array,
    validate_component_count,
    validate_matrix,
)
from mdalab.methods.images import read_image
from mdalab.methods.nearest import NearestClassifier, nearest_mean, nearest_neighbour
from mdalab.methods.pca import pca

RULES = {"mean": nearest_mean, "neighbour": nearest_neighbour}
DEFAULT_COMPONENT_COUNT = 40
FILE_FORMAT, FILE_VERSION = "mdalab face recogniser", 1


def train_recogniser(
    images: Any, people: Any, n_components: int | None = None, *, rule: str = "mean"
) -> Recogniser:
    """Fit eigenfaces to `images`, (n, height, width), and estimate both rejection thresholds.

    `people` names the person in each image. `n_components` is by default min(40, n − 1). `rule` is
    "mean" (the nearest class mean) or "neighbour" (the nearest training image).
    """
    rule = {"neighbor": "neighbour"}.get(rule, rule)
    if rule not in RULES:
        raise ValueError(f'rule must be "mean" or "neighbour", got {rule!r}.')

    # 1. Flatten each image to one row of pixels.
    images = _stack_images(images, None)
    shape = images.shape[1:]
    data = validate_matrix(images.reshape(len(images), -1))
    codes, classes = validate_classes(data, people)
    # 2. The eigenfaces are the first S principal axes of these rows.
    fit = pca(data.values)
    S = min(DEFAULT_COMPONENT_COUNT, fit.n_components) if n_components is None else n_components
    eigenfaces = fit.truncated(S).components.reshape(-1, *shape).copy()
    # 3. Cross-validate the thresholds. All n − 1 scores preserve every distance, in fewer columns.
    stranger_threshold = estimate_stranger_threshold(fit.scores, codes, S, RULES[rule])
    face_threshold = estimate_face_threshold(fit.scores, codes, S)

    return Recogniser(
        mean_face=fit.mean.reshape(shape),
        eigenfaces=eigenfaces,
        images=images,
        people=(classes if classes.dtype.kind in NUMERIC_KINDS else classes.astype(str))[codes],
        rule=rule,
        stranger_threshold=stranger_threshold,
        face_threshold=face_threshold,
    )


@dataclass(frozen=True, repr=False, eq=False)
class Recogniser:
    """S eigenfaces, their training set, and the rejection thresholds."""

    mean_face: Array  #: (height, width)
    eigenfaces: Array  #: (S, height, width), orthonormal
    images: NDArray[np.uint8]  #: (n, height, width): the training images
    people: NDArray[Any]  #: (n,)
    rule: str  #: "mean" or "neighbour"
    stranger_threshold: float  #: on the distance to the nearest person
    face_threshold: float  #: on the distance to face space

    def identify(self, image: Any) -> Identification:
        """Identify the person in `image`: a path, the bytes of a file, or an array.

        The whole image is treated as the face, so crop it to the head first.
        """
        face = read_image(image, self.mean_face.shape)
        residual = float(np.linalg.norm(face - self.reconstruct(face)))
        distances = self.classifier.distances(self.transform([face])[0])
        if residual > self.face_threshold or not self._face_likeness.accepts(face):
            verdict = "no face"
        else:
            verdict = "stranger" if distances.min() > self.stranger_threshold else "known"
        nearest = self.classifier.classes.tolist()[distances.argmin()]
        return Identification(verdict, nearest, float(distances.min()), residual, face)

    def predict(self, images: Any) -> NDArray[Any]:
        """Return the nearest person for each of `images`, without applying the thresholds."""
        return self.classifier.predict(self.transform(images))

    def transform(self, images: Any) -> Array:
        """Return the coordinates of `images` on the eigenfaces, (m, S)."""
        centred = _stack_images(images, self.mean_face.shape) - self.mean_face
        return np.tensordot(centred, self.eigenfaces, axes=([1, 2], [1, 2]))

    def reconstruct(self, image: Any, n_components: int | None = None) -> Array:
        """Reconstruct `image` from the mean face and `n_components` eigenfaces: by default, all."""
        S = n_components
        if S != 0:
            S = validate_component_count(S, len(self.eigenfaces), "the number of eigenfaces")
        return self.mean_face + np.tensordot(self.transform([image])[0, :S], self.eigenfaces[:S], 1)

    def get_images(self, person: Any) -> NDArray[np.uint8]:
        """Return the training images of `person`."""
        if person not in self.people.tolist():
            raise ValueError(f"The recogniser was not trained on person {person!r}.")
        return self.images[self.people == person]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model, training images included, to a file that `load_recogniser` reads."""
        arrays = {  # these keys are the file format: changing one requires a new FILE_VERSION
            "mean_face": self.mean_face,
            "eigenfaces": self.eigenfaces,
            "images": self.images,
            "people": self.people,
            "rule": self.rule,
            "stranger_threshold": self.stranger_threshold,
            "face_threshold": self.face_threshold,
        }
        write_arrays(path, FILE_FORMAT, FILE_VERSION, arrays)

    @cached_property
    def classifier(self) -> NearestClassifier:
        """The class means, or the training images, in face space."""
        return RULES[self.rule](self.transform(self.images), self.people)

    @cached_property
    def _face_likeness(self) -> FaceLikeness:
        return FaceLikeness(self.images, self.mean_face)

    def __repr__(self) -> str:
        return (
            f"Recogniser of {len(set(self.people))} people from {len(self.images)} images, "
            f"by nearest {self.rule} on {len(self.eigenfaces)} eigenfaces\n"
            f"  a stranger beyond {self.stranger_threshold:,.0f} from everyone, "
            f"no face beyond {self.face_threshold:,.0f} from face space"
        )


@dataclass(frozen=True, repr=False, eq=False)
class Identification:
    """The result of `Recogniser.identify` for one image."""

    verdict: str  #: "known", "stranger" or "no face"
    nearest: Any  #: the nearest person, whatever the verdict
    distance: float  #: to that person, in face space
    residual: float  #: from the image to face space
    image: NDArray[np.uint8]  #: after conversion to greyscale and resizing

    @property
    def person(self) -> Any:
        """The identified person, or None for a stranger or no face."""
        return self.nearest if self.verdict == "known" else None

    def __repr__(self) -> str:
        if self.verdict == "no face":
            return "No face: this image is unlike the training images"
        prefix = "This is" if self.verdict == "known" else "A stranger: the nearest person is"
        return f"{prefix} {self.nearest}, at distance {self.distance:,.0f}"


def load_recogniser(path: str | PathLike[str]) -> Recogniser:
    """Read the model that `Recogniser.save` wrote. The file contains only arrays, so no code runs."""
    arrays = read_arrays(path, FILE_FORMAT, FILE_VERSION)
    try:
        model = Recogniser(
            mean_face=arrays["mean_face"],
            eigenfaces=arrays["eigenfaces"],
            images=arrays["images"],
            people=arrays["people"],
            rule=arrays["rule"].item(),
            stranger_threshold=arrays["stranger_threshold"].item(),
            face_threshold=arrays["face_threshold"].item(),
        )
        model.identify(model.images[0])  # raises unless the shapes are consistent
    except (TypeError, ValueError, KeyError, IndexError, AttributeError) as error:
        raise ValueError(
            f"{path} is damaged: its arrays are missing or inconsistent. Train the model again."
        ) from error
    return model


def _stack_images(images: Any, shape: Any) -> NDArray[np.uint8]:
    """Stack `images` as greyscale, resized to `shape`, or for None to the shape of the first."""
    if isinstance(images, str | PathLike) or getattr(images, "ndim", 3) < 3 or not len(images):
        raise ValueError("images must be a list of images, or an array (n, height, width).")
    shape = shape or read_image(images[0]).shape
    return np.stack([read_image(image, shape) for image in images])
