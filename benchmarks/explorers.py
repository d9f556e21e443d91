"""Each explorer in a real browser, from moving a control to the new image on the screen.

The baseline is the same figure, fully redrawn under a plain `interact`. The floor is a slider that
only swaps two precomputed images: the latency of Jupyter and the browser alone. Needs Chromium.

    python -m benchmarks.explorers [LAB ...]
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import nbformat
from playwright.sync_api import Locator, Page, sync_playwright

from mdalab.authoring.synthetic import read_lab
from tests.jupyter import open_notebook, run_all_cells, serve_jupyterlab
from tests.labs.course import LAB_NAMES

MOVE_COUNT, ROUND_COUNT = 10, 3
WIDGET_SELECTORS = ".mdalab-explorer", ".widget-interact", ".floor"

BASELINE_CELL = """
import ipywidgets
import matplotlib.pyplot as plt
from mdalab.explorers.explorer import Explorer

def display_interact(explorer):
    sliders = {n: c for n, c in explorer.controls.items() if "Slider" in type(c).__name__}
    name, control = next(iter((sliders or explorer.controls).items()))
    values = {n: c.value for n, c in explorer.controls.items()}
    if not sliders:  # `interact` cannot drag points, so a slider moves the first one
        slider = ipywidgets.FloatSlider(2, min=0, max=12)
    elif hasattr(control, "options"):
        slider = type(control)(options=control.options, value=control.value)
    else:
        slider = type(control)(control.value, **{k: getattr(control, k) for k in ("min", "max", "step")})

    def draw_figure(value):
        figure = plt.figure(figsize=explorer.figure.get_size_inches())
        explorer.background(figure)
        value = value if sliders else [[value, 9], *control.value[1:]]
        explorer.frame(*figure.axes, **{**values, name: value})
        plt.show()

    ipywidgets.interact(draw_figure, value=slider)

def display_floor(explorer):
    images = [explorer.png, explorer.png + b" "]  # unequal, so that each is sent
    control, image, caption = ipywidgets.IntSlider(), ipywidgets.Image(value=images[0]), ipywidgets.HTML()

    def swap_image(change):
        image.value, caption.value = images[change.new % 2], str(change.new)

    control.observe(swap_image, "value")
    display(ipywidgets.VBox([control, image, caption]).add_class("floor"))

for output in list(Out.values()):
    if isinstance(output, Explorer):
        display_interact(output)
        display_floor(output)
"""

# Records the times of the last input event and the last image paint.
RECORD_TIMES_SCRIPT = """(box) => {
    for (const type of ["keydown", "pointermove"])
        box.addEventListener(type, (event) => (box.inputTime = event.timeStamp), true);
    const recordPaint = () => (box.paintTime = performance.now());
    box.addEventListener("load", () => requestAnimationFrame(recordPaint), true);
}"""
# Waits until a new image is painted and no other follows within `idleMs`.
MEASURE_DELAY_SCRIPT = """async (box, idleMs) => {
    while (!(box.paintTime > box.inputTime && performance.now() - box.paintTime > idleMs)) {
        if (performance.now() - box.inputTime > 3000) return null;
        await new Promise((resolve) => setTimeout(resolve, 20));
    }
    return box.paintTime - box.inputTime;
}"""


def measure_step_delay(page: Page, box: Locator) -> float:
    """The median delay, in ms, after one step of the first slider or point."""
    box.evaluate(RECORD_TIMES_SCRIPT)
    handle = box.locator(".mdalab-pad > div, .noUi-handle").first
    handle.hover()
    dragging, bounds = box.locator(".mdalab-pad").count(), handle.bounding_box()
    page.mouse.down() if dragging else handle.focus()
    delays = []
    for move in range(MOVE_COUNT + 2):  # alternate directions; the first two moves are warm-up
        if dragging:
            page.mouse.move(
                bounds["x"] + bounds["width"] / 2 + (6, 0)[move % 2],
                bounds["y"] + bounds["height"] / 2,
            )
        else:
            page.keyboard.press(("ArrowRight", "ArrowLeft")[move % 2])
        delays.append(box.evaluate(MEASURE_DELAY_SCRIPT, 100))
    if dragging:
        page.mouse.up()
    return statistics.median(delay for delay in delays[2:] if delay)


def measure_drag_backlog(page: Page, box: Locator) -> float:
    """How long images keep arriving, in ms, after the last of 60 quick mouse moves."""
    box.locator(".mdalab-pad > div, .noUi-handle").first.hover()
    track = box.locator(".mdalab-pad, .noUi-base").first.bounding_box()
    page.mouse.down()
    for fraction in (0.95, 0.05):
        page.mouse.move(track["x"] + fraction * track["width"], track["y"] + 3, steps=30)
    page.mouse.up()
    return box.evaluate(MEASURE_DELAY_SCRIPT, 500) or 0


def main(names: list[str]) -> None:
    print(
        "| Lab | Number | Floor, ms | Explorer, ms | `interact`, ms | Ratio | After a drag, ms |"
        "\n|---|---|---|---|---|---|---|"
    )
    with (
        tempfile.TemporaryDirectory() as directory,
        sync_playwright() as playwright,
        serve_jupyterlab(directory) as get_url,
    ):
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        for name in names:
            notebook = read_lab(name, solved=True)
            notebook.cells.append(nbformat.v4.new_code_cell(BASELINE_CELL))
            nbformat.write(notebook, Path(directory, f"{name}.ipynb"))
            with open_notebook(browser, get_url(Path(directory, f"{name}.ipynb"))) as page:
                run_all_cells(page)
                page.wait_for_timeout(2000)
                widgets_by_selector = [
                    page.locator(selector).all() for selector in WIDGET_SELECTORS
                ]
                for number, boxes in enumerate(zip(*widgets_by_selector, strict=True), start=1):
                    # Interleave the measurements, so that a load spike affects all three.
                    rounds = [
                        [measure_step_delay(page, box) for box in boxes] for _ in range(ROUND_COUNT)
                    ]
                    explorer_ms, interact_ms, floor_ms = map(
                        statistics.median, zip(*rounds, strict=True)
                    )
                    backlog = measure_drag_backlog(page, boxes[0])
                    print(
                        f"| {name} | {number} | {floor_ms:.0f} | {explorer_ms:.0f} | {interact_ms:.0f} "
                        f"| {interact_ms / explorer_ms:.1f}× | {backlog:.0f} |",
                        flush=True,
                    )


if __name__ == "__main__":
    main(sys.argv[1:] or LAB_NAMES)
