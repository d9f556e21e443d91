"""The explorers of lab 04."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mdalab.datasets import Faces
from mdalab.explorers.explorer import Explorer, create_dropdown, create_slider
from mdalab.plots.style import BLUE, INK, VERMILION


def view_eigenfaces(
    faces: Faces, eigenfaces: Callable[..., Any], rebuild: Callable[..., Any]
) -> Explorer:
    """The mean face, eigenface S and a rank-S reconstruction, fitted to all people or one."""
    train, people = faces.split()[0], list(dict.fromkeys(faces.person.tolist()))
    shape = faces.images.shape[1:]

    def fit_eigenfaces(images: Faces) -> tuple[np.ndarray, np.ndarray]:
        X = images.X
        return X.mean(axis=0), np.asarray(eigenfaces(X - X.mean(axis=0), len(X) - 1))

    @lru_cache(maxsize=4)
    def fit_person(person: str) -> tuple[np.ndarray, np.ndarray]:
        return fit_eigenfaces(faces[faces.person == person])

    training_fit = fit_eigenfaces(train)

    def draw_background(figure: Figure) -> None:
        titles = ["Mean face", "Eigenface S", "Reconstruction", "Original"]
        for ax, title in zip(figure.subplots(1, 4), titles, strict=True):
            ax.imshow(np.zeros(shape), cmap="gray")
            ax.set_title(title)
            ax.set_axis_off()

    def draw_frame(*axes: Axes, S: int, single_person: bool, person: str, number: int) -> str:
        mean, K = fit_person(person) if single_person else training_fit
        x = faces[(faces.person == person) & (faces.number == number)].X
        reconstruction = np.reshape(rebuild(x, mean, K[:S]), x.shape)
        eigenface_image = 127.5 * (1 + K[S - 1] / np.abs(K[S - 1]).max())  # zero is mid-grey
        for ax, pixels in zip(axes, [mean, eigenface_image, reconstruction, x], strict=True):
            grey = pixels.reshape(shape).clip(0, 255).round().astype(np.uint8)
            ax.imshow(np.dstack([grey] * 3), interpolation="nearest")
        membership_text = (
            "one" if single_person or number <= train.number.max() else "<b>not</b> one"
        )
        rmse = np.sqrt(np.mean((x - reconstruction) ** 2))
        return (
            f"This image is {membership_text} of the {len(K) + 1} that gave the eigenfaces. "
            f"With S = {S}, the root mean squared error is <b>{rmse:.1f}</b> grey levels."
        )

    training_set_options = {"all the training images": False, "this person's ten images": True}
    controls = {
        "S": create_slider("S", 5, 1, len(train) - 1),
        "number": create_slider("image", 1, 1, int(faces.number.max())),
        "person": create_dropdown("person", people),
        "single_person": create_dropdown("eigenfaces of", training_set_options),
    }

    def update_max_components(change: Any) -> None:
        controls["S"].max = len(fit_person(people[0])[1] if change.new else training_fit[1])

    # Registered before the Explorer's observer, so that S is in range when it redraws.
    controls["single_person"].observe(update_max_components, "value")
    return Explorer(draw_background, draw_frame, controls, size=(8, 2.7))


def move_the_threshold(
    known: np.ndarray, strangers: np.ndarray, start: float, error_rates: Callable[..., Any]
) -> Explorer:
    """Slide a threshold across the distances of known people and of strangers."""
    max_distance = 100 * int(max(known.max(), strangers.max()) / 100 + 1)
    thresholds = np.arange(0, max_distance + 1, 20)
    rates = 100 * np.array([error_rates(known, strangers, t) for t in thresholds], dtype=float)

    def draw_background(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        bins = np.arange(0, max_distance + 200, 200).tolist()
        left.hist(known, bins, color=BLUE, alpha=0.5, label="known people")
        left.hist(strangers, bins, color=VERMILION, histtype="step", hatch="//", label="strangers")
        left.set(
            xlim=(0, max_distance), xlabel="distance to the nearest training image", ylabel="images"
        )
        right.plot(thresholds, rates[:, 0], color=BLUE, label="false rejects")
        right.plot(thresholds, rates[:, 1], "--", color=VERMILION, label="false accepts")
        right.set(
            xlim=(0, max_distance), ylim=(-3, 103), xlabel="threshold", ylabel="error rate (%)"
        )
        for ax in (left, right):
            ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)

    def draw_frame(left: Axes, right: Axes, threshold: int) -> str:
        false_reject_rate, false_accept_rate = rates[thresholds.searchsorted(threshold)]
        for ax in (left, right):
            ax.plot([threshold, threshold], ax.get_ylim(), color=INK)
        right.plot(threshold, false_reject_rate, "o", color=BLUE)
        right.plot(threshold, false_accept_rate, "s", color=VERMILION)
        return (
            f"Everyone to the left of the line is let in. Known people turned away: "
            f"<b>{false_reject_rate:.0f}%</b>. Strangers let in: <b>{false_accept_rate:.0f}%</b>."
        )

    control = create_slider("threshold", 20 * round(start / 20), 0, max_distance, 20)
    return Explorer(draw_background, draw_frame, {"threshold": control}, size=(8, 3.4))
