"""Case generators and computations that several exercises of lab 11 use."""

from numpy import ndarray
from numpy.random import Generator

from mdalab.exercises.cases import rotation, spectrum


def draw_normal(rng: Generator, *shape: int) -> ndarray:
    return rng.normal(size=shape).round(2)


def draw_positive_definite(rng: Generator, p: int) -> ndarray:
    """Draw a symmetric p × p matrix whose eigenvalues stay positive after rounding."""
    axes = rotation(rng, p)
    return (axes * spectrum(rng, p) @ axes.T).round(2)


def compute_scatter(X: ndarray) -> ndarray:
    """Return the scatter matrix of `X`, (p, p): the centred sums of products, with no divisor."""
    centred = X - X.mean(axis=0)
    return centred.T @ centred
