"""Lab 04, exercise `centred_rows`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each
from mdalab.exercises.eigenfaces import lab
from mdalab.exercises.eigenfaces.shared import draw_images


def draw_cases(rng: Generator) -> list[Case]:
    return [(draw_images(rng, *shape),) for shape in [(2, 2, 3), (4, 2, 2), (5, 4, 3)]]


@lab.exercise(
    draw_cases,
    same=each(mean=close(), Xc=close()),
    hints=[
        "images.reshape(len(images), -1) keeps one row for each image; -1 means 'all the rest'.",
        "The mean face has one value for each pixel: the mean of each column, axis=0.",
    ],
)
def centred_rows(images: ndarray) -> tuple[ndarray, ndarray]:
    """images is (n, height, width). With p = height * width, return (mean, Xc).

    mean is (p,), the mean face. Xc is (n, p): each image as a row, minus the mean face.
    """
    X = images.reshape(len(images), -1).astype(float)
    mean = X.mean(axis=0)
    return mean, X - mean


@centred_rows.alternative
def solve_alternatively(images: ndarray) -> Any:
    X = np.array([image.flatten() for image in images], dtype=np.float32)
    mean = X.sum(axis=0, keepdims=True) / len(X)
    return [mean, X - mean]


@centred_rows.mistake("The rows are not centred. Subtract the mean face from each of them.")
def rows_not_centred(images: ndarray) -> Any:
    X = images.reshape(len(images), -1)
    return X.mean(axis=0), X


@centred_rows.mistake(
    "You averaged each image over its own pixels. The mean face averages each pixel over the "
    "images: axis=0, once each image is a row."
)
def brightness_for_mean(images: ndarray) -> Any:
    X = images.reshape(len(images), -1)
    return X.mean(axis=1), X - X.mean(axis=1, keepdims=True)


@centred_rows.mistake("That is one mean for all the pixels. Give mean() the argument axis=0.")
def one_grey_level(images: ndarray) -> Any:
    X = images.reshape(len(images), -1)
    return X.mean(), X - X.mean()


@centred_rows.mistake("Your mean still has the shape of an image. Flatten it to (p,) as well.")
def mean_as_image(images: ndarray) -> Any:
    return images.mean(axis=0), (images - images.mean(axis=0)).reshape(len(images), -1)


@centred_rows.mistake("You rescaled the grey levels to 0…1. This lab keeps them at 0…255.")
def rescaled(images: ndarray) -> Any:
    return centred_rows(images / 255)


@centred_rows.mistake("The two results are swapped. Return the mean first, then the data matrix.")
def matrix_first(images: ndarray) -> Any:
    mean, Xc = centred_rows(images)
    return Xc, mean


@centred_rows.mistake("Your images are not flattened. First reshape them to (n, p).")
def not_flattened(images: ndarray) -> Any:
    return images.mean(axis=0), images - images.mean(axis=0)


@centred_rows.mistake(
    "Your mean is all zeros. That happens when it is taken after centring: return the mean of the "
    "original images."
)
def mean_after_centring(images: ndarray) -> Any:
    X = images.reshape(len(images), -1)
    Xc = X - X.mean(axis=0)
    return Xc.mean(axis=0), Xc


@centred_rows.mistake(
    "The pixels arrive as uint8, integers from 0 to 255, and your sum of them overflowed. Convert "
    "them first, with .astype(float)."
)
def summed_in_bytes(images: ndarray) -> Any:
    X = images.reshape(len(images), -1)
    mean = X.sum(axis=0, dtype=np.uint8) / len(X)
    return mean, X - mean


@centred_rows.mistake(
    "A float result cannot be stored in the uint8 pixels, as an in-place operation such as `-=` "
    "tries to do. Convert them first: images = images.astype(float)."
)
def centred_in_bytes(images: ndarray) -> Any:
    X = images.reshape(len(images), -1)
    mean = X.mean(axis=0)
    X -= mean
    return mean, X
