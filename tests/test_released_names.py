"""Every name that the released README, docs and notebooks use still resolves."""

import inspect
import tomllib
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import mdalab
from mdalab.cli import main

RELEASED = tomllib.loads(
    (Path(__file__).parent / "fixtures/released_names.toml").read_text(encoding="utf-8")
)
X = np.random.default_rng(0).normal(size=(12, 4))
X_INCOMPLETE = np.where(np.eye(12, 4), np.nan, X)
LABELS = np.arange(12) % 2


@cache
def load_faces():
    return mdalab.datasets.load_orl()


@cache
def train_small_recogniser():
    return mdalab.train_recogniser(load_faces().images[:40], load_faces().person[:40], 5)


def load_survey():
    return mdalab.datasets.load_vnf().iloc[:200, :4]


def load_lab(module_name):
    return import_module(f"mdalab.exercises.{module_name}").lab


# Each object comes from a released call, so its class may be renamed or moved.
OBJECT_FACTORIES = {
    "bootstrap_residuals": lambda: mdalab.bootstrap_residuals(X, n_draws=3, seed=0),
    "bootstrap_rows": lambda: mdalab.bootstrap_rows(X, n_draws=3, seed=0),
    "choose_dimensions": lambda: mdalab.choose_dimensions(X),
    "exercise": lambda: load_lab("kl_transform").exercises["covariance"],
    "faces": load_faces,
    "fisher": lambda: mdalab.fisher(X, LABELS),
    "identification": lambda: train_small_recogniser().identify(load_faces().images[0]),
    "impute_mca": lambda: mdalab.impute_mca(load_survey()),
    "impute_mixed": lambda: mdalab.impute_mixed(mdalab.datasets.load_ozone()),
    "impute_pca": lambda: mdalab.impute_pca(X_INCOMPLETE),
    "lab": lambda: load_lab("kl_transform"),
    "mca": lambda: mdalab.mca(load_survey().dropna()),
    "multiple_impute": lambda: mdalab.multiple_impute(X_INCOMPLETE, n_draws=3, seed=0),
    "nearest_mean": lambda: mdalab.nearest_mean(X, LABELS),
    "nearest_neighbour": lambda: mdalab.nearest_neighbour(X, LABELS),
    "pca": lambda: mdalab.pca(X, 2),
    "placement": lambda: mdalab.bootstrap_rows(X, n_draws=3, seed=0).place("procrustes"),
    "pool": lambda: mdalab.pool([1, 2, 3], [1, 1, 1]),
    "practice": lambda: import_module("mdalab.exercises.practice").practice("energy"),
    "recogniser": train_small_recogniser,
}


def find_broken_usages(owner, usages):
    """Describe each of `usages`, such as `pca(_, scale=)`, that `owner` does not support."""
    errors = []
    for usage in usages:
        name, _, argument_text = usage.removesuffix(")").partition("(")
        try:
            member = getattr(owner, name)
            if argument_text:
                arguments, signature = argument_text.split(", "), inspect.signature(member)
                signature.bind_partial(*[None] * arguments.count("_"))
                signature.bind_partial(**{each[:-1]: None for each in arguments if each != "_"})
        except (AttributeError, TypeError) as error:
            errors.append(f"{usage}: {error}")
    return errors


@pytest.mark.parametrize("usage", ["absent", "pca(absent=)", "pca(_, _, _)"])
def test_a_broken_usage_is_detected(usage):
    assert len(find_broken_usages(mdalab, [usage, "pca(_, scale=)"])) == 1


@pytest.mark.parametrize("module_name", RELEASED["modules"])
def test_module_members_and_arguments_resolve(module_name):
    module = import_module(module_name)
    assert find_broken_usages(module, RELEASED["modules"][module_name]) == []


@pytest.mark.parametrize("object_name", RELEASED["objects"])
def test_object_members_and_arguments_resolve(object_name):
    instance = OBJECT_FACTORIES[object_name]()
    assert find_broken_usages(instance, RELEASED["objects"][object_name]) == []


@pytest.mark.parametrize("command", RELEASED["commands"])
def test_commands_and_options_resolve(command):
    options = {option for parameter in main.commands[command].params for option in parameter.opts}
    assert options >= set(RELEASED["commands"][command])


@pytest.mark.parametrize("module_name", RELEASED["exercises"])
def test_exercise_names_resolve(module_name):
    assert set(load_lab(module_name).exercises) >= set(RELEASED["exercises"][module_name])


@pytest.mark.parametrize("kind", ["kl_transform", "energy", "fisher", "iterative_pca", "rubin"])
def test_practice_kinds_resolve(kind):
    assert callable(import_module("mdalab.exercises.practice").practice(kind).check)
