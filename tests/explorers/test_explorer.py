import gc
import io

import numpy as np
from PIL import Image

from mdalab.exercises.kl_transform import lab
from mdalab.explorers.explorer import Explorer, create_slider
from mdalab.explorers.kl_transform import move_the_points, turn_an_axis
from tests.labs.course import LAB_01_POINTS


def test_redrawing_leaks_no_objects():
    explorer = turn_an_axis(LAB_01_POINTS)
    angle, initial_png = explorer.controls["angle"], explorer.png

    def count_objects_after(angles):
        for value in angles:
            angle.value = value
        gc.collect()
        return len(gc.get_objects())

    initial_count = count_objects_after(range(31, 41))
    assert explorer.png != initial_png
    assert count_objects_after([*range(41, 81), 30]) - initial_count < 40
    assert explorer.png == initial_png


def test_optimal_angle_shows_the_eigenvalues():
    explorer = turn_an_axis(LAB_01_POINTS)
    explorer.controls["angle"].value = 153
    assert "<b>12.00</b>" in explorer.caption.value and "<b>2.00</b>" in explorer.caption.value


def test_any_set_of_points_can_be_drawn_and_reset():
    explorer = move_the_points(LAB_01_POINTS, lab["covariance"], lab["kl_axes"])
    initial_png, pad = explorer.png, explorer.controls["points"]
    for points in [
        [],
        [[1, 1]],
        [[1, 1], [1, 1]],
        [[1, 1], [1, 5]],
        [[0, 0], [0, 2], [2, 0], [2, 2]],
    ]:
        pad.value = points
        assert (
            "cannot be drawn" not in explorer.caption.value and "nan" not in explorer.caption.value
        )
    explorer.children[0].children[0].click()
    assert np.array_equal(pad.value, LAB_01_POINTS) and explorer.png == initial_png


def test_frame_error_is_shown_as_escaped_text():
    def draw_frame(ax, k):
        raise ValueError("<script>")

    explorer = Explorer(
        lambda figure: figure.subplots(), draw_frame, {"k": create_slider("k", 1, 0, 2)}
    )
    assert "cannot be drawn" in explorer.caption.value and "<script>" not in explorer.caption.value


def test_far_point_stays_inside_the_kl_panel():
    explorer = move_the_points(LAB_01_POINTS, lab["covariance"], lab["kl_axes"])
    initial_png, pad = explorer.png, explorer.controls["points"]
    original_ax, kl_ax = explorer.figure.axes
    position = original_ax.get_position().bounds
    for cluster_size in (2, 3, 30):
        pad.value = [[0, 0]] * cluster_size + [[12, 12]]
        assert kl_ax.get_xlim()[1] > 12 * np.sqrt(2) * cluster_size / (cluster_size + 1)
        assert original_ax.get_position().bounds == position
    pad.value = LAB_01_POINTS.tolist()
    assert explorer.png == initial_png


def test_marker_beyond_the_limits_is_shown_at_the_edge():
    def draw_frame(ax, y):
        ax.plot(0.5, y, "o", color="red")
        return ""

    explorer = Explorer(
        lambda figure: figure.subplots().set(xlim=(0, 1), ylim=(0, 2)),
        draw_frame,
        {"y": create_slider("y", 1, -9, 9)},
    )
    (ax,) = explorer.figure.axes
    for y, expected_y in [(9, 2), (-9, 0), (1, 1)]:
        explorer.controls["y"].value = y
        pixels = np.asarray(Image.open(io.BytesIO(explorer.png)), dtype=int)[::-1]
        rows, _ = np.nonzero(pixels[..., 0] - pixels[..., 1] > 100)
        assert abs(rows.mean() - ax.transData.transform((0.5, expected_y))[1]) < 3
        assert ("beyond the axis" in explorer.caption.value) == (y != expected_y)
