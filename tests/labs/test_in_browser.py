"""Every lab in JupyterLab, in a real browser."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from mdalab.authoring.synthetic import read_lab
from mdalab.paths import LABS, SOLUTIONS
from tests.jupyter import drag_first_control, open_notebook, read_explorer_image, run_all_cells
from tests.labs.course import LAB_01_POINTS, PROJECT_NAME, get_points, parametrize_labs


def copy_lab(source_directory, name, destination):
    return shutil.copytree(source_directory / name, destination / name) / f"{name}.ipynb"


@pytest.mark.sweep
@parametrize_labs
def test_solved_lab_executes_and_every_explorer_redraws(browser, jupyterlab, tmp_path, name):
    with open_notebook(browser, jupyterlab(copy_lab(SOLUTIONS, name, tmp_path))) as page:
        run_all_cells(page)
        assert (
            page.locator("[data-mime-type='application/vnd.jupyter.stderr']").all_inner_texts()
            == []
        )
        outputs = "\n".join(page.locator(".jp-OutputArea").all_text_contents())
        assert outputs.count("✓") == len(get_points(name, "check"))
        assert "not solved yet" not in outputs
        expect(page.locator(".jp-toast-message")).to_contain_text("every check passes")
        assert page.locator("mjx-merror").count() == 0

        if name != PROJECT_NAME:
            page.locator(".mdalab-explorer").first.wait_for()
        for explorer in page.locator(".mdalab-explorer").all():
            explorer.scroll_into_view_if_needed()
            initial_image = read_explorer_image(explorer)
            drag_first_control(page, explorer)
            assert read_explorer_image(explorer, different_from=initial_image) != initial_image
            assert "cannot be drawn" not in explorer.inner_text()


def test_run_all_stops_at_the_first_unanswered_exercise(browser, jupyterlab, tmp_path):
    with open_notebook(browser, jupyterlab(copy_lab(LABS, "01_kl_transform", tmp_path))) as page:
        run_all_cells(page)
        (message,) = page.locator(
            "[data-mime-type='application/vnd.jupyter.stderr']"
        ).all_inner_texts()
        assert "hand_moments is not answered yet" in message
        assert len(message.strip().split("\n")) <= 4


def test_points_are_added_and_removed_with_the_mouse(browser, jupyterlab, tmp_path):
    source = (
        "from mdalab.exercises.kl_transform import lab\n"
        "from mdalab.explorers.kl_transform import move_the_points\n"
        f"move_the_points({LAB_01_POINTS.tolist()}, lab['covariance'], lab['kl_axes'])"
    )
    notebook = read_lab("01_kl_transform", solved=False)
    notebook.cells = [nbformat.v4.new_code_cell(source)]
    nbformat.write(notebook, tmp_path / "points.ipynb")
    with open_notebook(browser, jupyterlab(tmp_path / "points.ipynb")) as page:
        run_all_cells(page)
        point_pad, mean = page.locator(".mdalab-pad"), page.locator(".mdalab-explorer table").first
        expect(mean).to_have_text("5.006.00", timeout=60_000)
        point_pad.locator("div").first.dblclick()  # removes (2, 9)
        expect(mean).to_have_text("6.005.00", timeout=60_000)
        box = point_pad.bounding_box()
        position = {"x": box["width"] * 10 / 12, "y": box["height"] * 3 / 12}
        point_pad.click(position=position)  # adds (10, 9)
        expect(mean).to_have_text("7.006.00", timeout=60_000)
        page.get_by_role("button", name="Reset").click()
        expect(mean).to_have_text("5.006.00", timeout=60_000)
        expect(point_pad.locator("div")).to_have_count(4)
