import json
import os
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from mdalab.frontend import JUPYTER_DIRECTORY, build_environment
from mdalab.workspace import START_NOTEBOOK, start_workspace
from tests.jupyter import serve_jupyterlab


@pytest.mark.parametrize(
    "names",
    [
        ["ServerApp.root_dir", "ServerApp.preferred_dir", "ServerApp.default_url"],
        ["FileContentsManager.root_dir", "FileContentsManager.preferred_dir", "LabApp.default_url"],
        ["ContentsManager.root_dir", "ContentsManager.preferred_dir", "ServerApp.notebook_dir"],
    ],
    ids=lambda names: names[0],
)
def test_start_page_is_served_whatever_the_user_has_configured(tmp_path, names):
    work_directory, other_directory = tmp_path / "my work", tmp_path / "other"
    other_directory.mkdir()
    start_workspace(work_directory, open_browser=False)
    config = {}
    for section, key in (name.split(".") for name in names):
        value = "/lab/tree/absent.ipynb" if key == "default_url" else str(other_directory)
        config.setdefault(section, {})[key] = value
    with serve_jupyterlab(work_directory, config=config) as get_url:
        opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        with opener.open(get_url(None)) as response:
            assert f"/lab/tree/{START_NOTEBOOK}" in response.url
            assert '"name": "mdalab"' in response.read().decode()  # the extension is listed
        with opener.open(get_url(None).replace("?", f"api/contents/{START_NOTEBOOK}?")) as response:
            assert json.load(response)["type"] == "notebook"


def test_user_search_paths_keep_their_priority():
    environment = build_environment({"JUPYTER_PATH": "first", "HOME": "home"})
    assert environment == {
        "HOME": "home",
        "JUPYTER_PATH": f"first{os.pathsep}{JUPYTER_DIRECTORY}",
        "JUPYTER_CONFIG_PATH": str(JUPYTER_DIRECTORY),
    }
