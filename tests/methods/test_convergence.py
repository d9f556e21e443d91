import numpy as np
import pytest

from mdalab.methods._convergence import StepSizeController


def test_distance_estimate_exceeds_a_small_step():
    controller, x = StepSizeController(1, accelerate=False), np.array([[0.05]])
    for _ in range(3):  # steps of 5e-5 towards 0, which is 0.05 away
        change = -0.001 * x
        _, distance = controller.update_step_size(change, np.abs(change[0]))
        x = x + change
    assert 0.05 < distance[0] < 0.5


def test_acceleration_escapes_an_unstable_fixed_point():
    controller, x = StepSizeController(1, accelerate=True), np.array([[1e-6]])
    for _ in range(60):  # 0 is unstable and 1 is stable
        change = 0.05 * x * (1 - x**2)
        step_size, distance = controller.update_step_size(change, np.abs(change[0]))
        x = x + step_size * change
        if distance[0] < 1e-4:
            break
    assert x[0, 0] == pytest.approx(1, abs=1e-4)
