"""The JupyterLab extension: the Resume button, Run All, and explorers in a reopened lab."""

import base64
import io

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image
from playwright.sync_api import expect

from mdalab.authoring.synthetic import read_lab
from mdalab.workspace import start_workspace
from tests.jupyter import drag_first_control, open_notebook, read_explorer_image, run_all_cells

LAB = "01_kl_transform"
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
NOTEBOOK = "jupyterapp.shell.currentWidget.content"
TIMEOUT = {"timeout": 120_000}


def write_lab(directory, cell_ids, solved_ids=(), added_cells=None):
    """Write those cells of lab 01, with their Markdown. `added_cells` follow the given ids."""
    notebook = read_lab(LAB, solved=False)
    solutions = {cell.id: cell.source for cell in read_lab(LAB, solved=True).cells}
    cells, markdown_cells = [], []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            markdown_cells.append(cell)
            continue
        if cell.id in solved_ids:
            cell.source = solutions[cell.id]
        if cell.id.removeprefix("check_") in ("setup", *cell_ids):
            cells += [*markdown_cells[-1:], cell, *(added_cells or {}).get(cell.id, ())]
        markdown_cells = []
    notebook.cells = cells
    nbformat.write(notebook, directory / "lab.ipynb")
    return directory / "lab.ipynb"


def save_notebook(page, path):
    page.evaluate("jupyterapp.shell.currentWidget.context.save()")
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    return {cell.id: cell for cell in notebook.cells}


def get_active_cell_id(page):
    return page.evaluate(f"{NOTEBOOK}.activeCell.model.id")


def set_source(page, cell_id, source):
    page.evaluate(
        f"([id, source]) => {NOTEBOOK}.widgets.find((cell) => cell.model.id === id)"
        ".model.sharedModel.setSource(source)",
        [cell_id, source],
    )


def count_ticks(page):
    return "".join(page.locator(".jp-OutputArea").all_text_contents()).count("✓")


def decode_png(encoded):
    content = base64.b64decode(encoded.rpartition(",")[2])
    return np.asarray(Image.open(io.BytesIO(content)).convert("RGB"))


def test_resume_restores_later_work_and_selects_the_first_open_exercise(
    browser, jupyterlab, tmp_path
):
    exercises = ["hand_moments", "centre", "covariance", "kl_axes", "to_kl", "from_kl"]
    added_cells = {
        "check_hand_moments": [new_code_cell("1 / 0", id="scratch")],
        "check_kl_axes": [new_code_cell("print(kl_axes(np.eye(2))[0])", id="later")],
    }
    path = write_lab(tmp_path, exercises, ["hand_moments", "covariance", "kl_axes"], added_cells)
    with open_notebook(browser, jupyterlab(path)) as page:
        set_source(page, "centre", "def centre(X):\n    return X  # unsaved")
        page.locator(".jp-NotebookPanel-toolbar").get_by_text("Resume").click()
        notification = page.locator(".jp-toast-message")
        expect(notification).to_contain_text("First open: Exercise 4", **TIMEOUT)
        assert get_active_cell_id(page) == "centre"
        expect(page.locator(".jp-Cell.jp-mod-active")).to_be_in_viewport(ratio=0.9)
        assert count_ticks(page) == 3
        assert "[*]" not in "".join(page.locator(".jp-InputPrompt").all_text_contents())

        page.get_by_role("button", name="Show where it stopped").click()
        assert get_active_cell_id(page) == "to_kl"
        cells = save_notebook(page, path)
        assert cells["centre"].source.endswith("# unsaved")
        assert cells["later"].outputs[0].text == "[1. 1.]\n"
        assert cells["check_to_kl"].outputs[0].ename == "CheckFailed"
        assert cells["check_from_kl"].outputs == []

        # An interrupt, or an error in the setup cell, leaves every later output as it was.
        set_source(
            page, "scratch", "import time; print('slee' + 'ping', flush=True); time.sleep(600)"
        )
        page.locator(".jp-NotebookPanel-toolbar").get_by_text("Resume").click()
        page.get_by_text("sleeping").wait_for(state="attached")
        page.locator("[data-command='notebook:interrupt-kernel']").click()
        expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0, **TIMEOUT)
        assert save_notebook(page, path)["check_kl_axes"] == cells["check_kl_axes"]
        set_source(page, "setup", "from mdalab.exercises.absent import check")
        run_all_cells(page)
        assert get_active_cell_id(page) == "setup"
        expect(notification.last).to_contain_text("ModuleNotFoundError. The run stopped there")
        assert count_ticks(page) == 3


@pytest.mark.sweep
def test_resume_passes_by_a_skipped_optional_part(browser, jupyterlab, tmp_path):
    exercises = ["hand_moments", "centre", "covariance", "kl_axes"]
    path = write_lab(tmp_path, exercises, ["hand_moments", "covariance"])
    notebook = nbformat.read(path, 4)
    notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    notebook.cells.insert(5, new_markdown_cell("## 3. Core"))
    notebook.cells.insert(3, new_markdown_cell("## 2. Centring (optional)"))
    nbformat.write(notebook, path)
    with open_notebook(browser, jupyterlab(path)) as page:
        run_all_cells(page)
        assert get_active_cell_id(page) == "kl_axes"
        assert count_ticks(page) == 2
        assert save_notebook(page, path)["centre"].execution_count is None

        solved_cells = {cell.id: cell for cell in read_lab(LAB, solved=True).cells}
        set_source(page, "kl_axes", solved_cells["kl_axes"].source)
        run_all_cells(page)
        assert get_active_cell_id(page) == "centre"


def test_reopened_explorers_show_their_last_image(browser, jupyterlab, tmp_path):
    path = write_lab(tmp_path, ["turn_an_axis", "move_the_points"])
    with open_notebook(browser, jupyterlab(path)) as page:
        run_all_cells(page)
        expect(page.locator(".mdalab-explorer")).to_have_count(2, **TIMEOUT)
        save_notebook(page, path)
        for explorer in page.locator(".mdalab-explorer").all():
            explorer.scroll_into_view_if_needed()
            initial_image = read_explorer_image(explorer)
            drag_first_control(page, explorer)
            assert read_explorer_image(explorer, different_from=initial_image) != initial_image
        assert page.evaluate(f"{NOTEBOOK}.model.dirty")
        page.evaluate(  # returns after the frames that are still queued
            "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
            ".requestExecute({code: ''}).done.then(() => null)"
        )
        last_images = list(map(read_explorer_image, page.locator(".mdalab-explorer").all()))
        cells = save_notebook(page, path)
        expect(page.locator(".mdalab-explorer")).to_have_count(2)  # saving leaves them live
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(page.get_by_text("This is a saved picture")).to_have_count(2)
        restarted_cells = save_notebook(page, path)
    for cell_id, image in zip(["turn_an_axis", "move_the_points"], last_images, strict=True):
        assert restarted_cells[cell_id].outputs == cells[cell_id].outputs
        saved_image = cells[cell_id].outputs[-2].data["image/png"]
        assert np.array_equal(decode_png(saved_image), decode_png(image))

    # Version 0.1.0, and any editor without the extension, saves a reference to the widget.
    notebook = nbformat.read(path, 4)
    reference = {"model_id": "0" * 32, "version_major": 2, "version_minor": 0}
    output = new_output("display_data", {WIDGET_MIME_TYPE: reference, "image/png": saved_image})
    notebook.cells.append(new_code_cell("pass", outputs=[output], metadata={"trusted": True}))
    nbformat.write(notebook, path)
    with open_notebook(browser, jupyterlab(path)) as page:
        expect(page.get_by_text("This is a saved picture")).to_have_count(3, **TIMEOUT)
        expect(page.locator(".jp-RenderedImage img")).to_have_count(3)
        assert "variance kept" in "".join(page.locator(".jp-OutputArea").all_text_contents())

        page.evaluate(f"{NOTEBOOK}.activeCellIndex = 3")  # the first explorer, before the setup
        page.evaluate("jupyterapp.commands.execute('notebook:run-cell')")
        page.locator(".Toastify__toast").get_by_role("button", name="Resume").click()
        expect(page.locator(".mdalab-explorer")).to_have_count(2, **TIMEOUT)


@pytest.mark.sweep
def test_other_notebooks_keep_the_standard_run_all(browser, jupyterlab, tmp_path):
    notebook = read_lab(LAB, solved=False)
    notebook.cells = [
        new_code_cell("import time; time.sleep(2); 1 / 0"),
        new_code_cell("print('✓')", execution_count=1),
    ]
    nbformat.write(notebook, tmp_path / "other.ipynb")
    with open_notebook(browser, jupyterlab(tmp_path / "other.ipynb")) as page:
        run_all_cells(page)
        page.get_by_text("division by zero").wait_for()
        assert count_ticks(page) == 0
        assert page.get_by_text("Resume").count() == 0


@pytest.mark.sweep
def test_glossary_opens_rendered(browser, jupyterlab, tmp_path):
    start_workspace(tmp_path, open_browser=False)
    with open_notebook(browser, jupyterlab(tmp_path / LAB / f"{LAB}.ipynb")) as page:
        page.get_by_role("link", name="glossary").first.click()
        expect(page.locator(".jp-MarkdownViewer h1")).to_contain_text("Glossary", **TIMEOUT)
        page.evaluate("jupyterapp.shell.currentWidget.close()")
        expect(page.locator(".jp-MarkdownViewer")).to_have_count(0)
        # As a double click in the file browser does.
        page.evaluate(
            "(path) => jupyterapp.commands.execute('docmanager:open', {path}).then(() => null)",
            f"{tmp_path.name}/00_start_here/glossary.md",
        )
        expect(page.locator(".jp-MarkdownViewer h1")).to_contain_text("Glossary", **TIMEOUT)
        page.locator(".lm-TabBar-tab", has_text=f"{LAB}.ipynb").click()
