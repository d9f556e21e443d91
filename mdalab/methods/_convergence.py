"""The step size and the stopping rule of a slowly converging fixed-point iteration.

Near its fixed point, each step multiplies the distance by the same rate ρ. The distance is then
gain × step, with gain = 1 / (1 − ρ): when ρ is near 1, a small step is not a small distance. Two
successive steps give an estimate of the gain, and a step size equal to the gain would reach the
fixed point at once (the Barzilai–Borwein rule).

The step size is at least 1, so it never reverses a step. The fixed points are therefore those of
the plain iteration, and one that is unstable there is unstable here too.
"""

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._validation import Array, warn_caller

SAFETY_FACTOR = 4.0  # the gain of the slowest direction may still be underestimated
GAIN_DECAY = 0.97  # with a step size of 1 the gain converges, so an early estimate is discounted
MAX_STEP_LENGTH = 0.25  # in standard deviations: the gain is a local estimate
ROUNDING_ERROR = 1e-12  # a smaller change counts as zero


class ConvergenceWarning(UserWarning):
    """An iteration stopped before it was known to have converged."""


class StepSizeController:
    """Estimates the gain of B iterations at once from their successive changes."""

    def __init__(self, batch_size: int, accelerate: bool) -> None:
        self.accelerate = accelerate
        self.previous_change: Array | None = None
        self.step_size = np.ones(batch_size)
        self.max_gain = np.ones(batch_size)

    def update_step_size(self, change: Array, max_change: Array) -> tuple[Array, Array]:
        """The step size along `change`, (B, 1), and the distance to the fixed point, (B,).

        `change` is the plain step, (B, m), and `max_change` its largest entry in standard
        deviations, (B,).
        """
        distance = np.where(max_change > ROUNDING_ERROR, np.inf, 0.0)
        if self.previous_change is not None:
            squared_norm = np.vecdot(self.previous_change, self.previous_change)
            decrease = squared_norm - np.vecdot(self.previous_change, change)
            contracting = decrease > 0.0
            # While the changes grow, the gain is undefined: double the step size.
            gain = 2.0 * self.step_size
            np.divide(self.step_size * squared_norm, decrease, out=gain, where=contracting)
            np.maximum(self.max_gain, gain, out=self.max_gain, where=contracting)
            bound = SAFETY_FACTOR * self.max_gain * max_change
            np.minimum(distance, bound, out=distance, where=contracting)
            if self.accelerate:
                max_step_size = MAX_STEP_LENGTH / (max_change + ROUNDING_ERROR)
                self.step_size = np.maximum(np.minimum(gain, max_step_size), 1.0)
            else:
                self.max_gain *= GAIN_DECAY
        self.previous_change = change
        return self.step_size[:, None], distance

    def drop_converged(self, converged: NDArray[np.bool_]) -> None:
        """Keep the state of the iterations that have not converged."""
        active = ~converged
        self.step_size, self.max_gain = self.step_size[active], self.max_gain[active]
        if self.previous_change is not None:
            self.previous_change = self.previous_change[active]


class ConvergenceMonitor:
    """The stopping rule of one plain iteration, and the record of its changes."""

    def __init__(self, X: Array, tolerance: float) -> None:
        """Monitor the m NaN entries of X, with `tolerance` in column standard deviations."""
        self.tolerance = tolerance
        self.deviations = np.nanstd(X, axis=0, ddof=1)[np.nonzero(np.isnan(X))[1]]
        self.controller = StepSizeController(1, accelerate=False)
        self.history: list[float] = []
        self.converged = False

    def record_change(self, change: Array) -> None:
        """Record one step, (m,), and update `converged`."""
        self.history.append(float(np.abs(change / self.deviations).max(initial=0)))
        _, distance = self.controller.update_step_size(change[None], np.array(self.history[-1:]))
        self.converged = bool(distance[0] <= self.tolerance)


def warn_unless_converged(converged: NDArray[np.bool_] | bool, advice: str) -> bool:
    """Whether every fit converged. If not, warn at the first caller outside this package."""
    flags = np.asarray(converged)
    if not flags.all():
        subject = (
            f"{np.count_nonzero(~flags)} of {flags.size} fits" if flags.size > 1 else "The fit"
        )
        warn_caller(
            f"{subject} did not converge, so the result is approximate. {advice}",
            ConvergenceWarning,
        )
    return bool(flags.all())
