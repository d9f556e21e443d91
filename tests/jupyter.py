"""Start a local JupyterLab server, and operate it through Playwright."""

import json
import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from mdalab.frontend import build_command, build_environment
from mdalab.workspace import START_NOTEBOOK

SETTINGS = {
    # Every cell stays in the page, not only those in view.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@contextmanager
def serve_jupyterlab(root_directory, theme="JupyterLab Light", config=None):
    """Serve `root_directory` as `mdalab start` does, for a user whose Jupyter has `config`.

    Yields a function from a notebook's absolute path to its URL, or from None to the server's.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as runtime_directory:
        home = Path(runtime_directory)
        for name, values in {**SETTINGS, "apputils-extension/themes": {"theme": theme}}.items():
            file = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        (home / "jupyter_server_config.json").write_text(json.dumps(config or {}))
        environment = {
            **{name: value for name, value in os.environ.items() if name != "MPLBACKEND"},
            "JUPYTER_CONFIG_DIR": runtime_directory,
            "JUPYTER_RUNTIME_DIR": runtime_directory,
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        }
        command = [*build_command(root_directory, START_NOTEBOOK), "--no-browser"]
        command += ["--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
        command += ["--LabApp.extension_manager=readonly"]
        with (home / "log").open("w") as log:
            server = subprocess.Popen(
                command,
                cwd=root_directory,
                env=build_environment(environment),
                stdout=log,
                stderr=log,
            )
        try:
            server_info = _wait_for_server(server, home)

            def get_url(path):
                if path is None:
                    return f"{server_info['url']}?token={server_info['token']}"
                relative_path = path.relative_to(root_directory).as_posix()
                return f"{server_info['url']}lab/tree/{relative_path}?reset&token={server_info['token']}"

            yield get_url
        finally:
            server.terminate()
            server.wait(60)


def _wait_for_server(server, home):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        # The server writes this page after the JSON file is complete. It logs its URL before both.
        if any(home.glob("jpserver-*-open.html")):
            return json.loads(next(home.glob("jpserver-*.json")).read_text())
        time.sleep(0.1)
    raise RuntimeError((home / "log").read_text())


@contextmanager
def open_notebook(browser, url):
    """A page that shows the notebook, with its kernel ready."""
    page = browser.new_page(viewport={"width": 1280, "height": 1000})
    page.set_default_timeout(180_000)
    try:
        page.goto(url)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        yield page
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    finally:
        page.close()


def run_all_cells(page):
    """Run → Run All Cells, until it finishes or stops."""
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').catch(() => null)")


def read_explorer_image(explorer, different_from=None):
    """The image of `explorer` as a data URL, once it differs from `different_from` or after 30 s."""
    return explorer.locator("img").first.evaluate(
        """async (image, previous) => {
            for (let attempt = 0; ; attempt++) {
                await new Promise((resolve) => setTimeout(resolve, 50));
                if (!image.complete || !image.naturalWidth) continue;
                const canvas = document.createElement("canvas");
                [canvas.width, canvas.height] = [image.naturalWidth, image.naturalHeight];
                canvas.getContext("2d").drawImage(image, 0, 0);
                if (canvas.toDataURL() !== previous || attempt > 600) return canvas.toDataURL();
            }
        }""",
        different_from,
    )


def drag_first_control(page, explorer):
    """Drag a point if the explorer has any, and otherwise its first slider, with the mouse."""
    handle = explorer.locator(".mdalab-pad > div, .noUi-handle").first
    handle.hover()
    box = handle.bounding_box()
    track = explorer.locator(".mdalab-pad, .noUi-base").first.bounding_box()
    is_on_left = box["x"] < track["x"] + track["width"] / 2
    page.mouse.down()
    page.mouse.move(box["x"] + (90 if is_on_left else -90), box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
