import os
import shutil

import pytest

# pytest-xdist already runs one process per core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("MPLBACKEND", "agg")

SLOW_GROUPS = {"browser", "08_uncertainty", "tests/labs/test_grades.py", "tests/test_cli.py"}


def pytest_collection_modifyitems(items):
    """Under `--dist loadgroup`, run the tests that share a cache or fixture on the same worker."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(get_group_name(item)))
    # Groups start in this order. A slow one that started last would leave the other workers idle.
    items.sort(key=lambda item: get_group_name(item) not in SLOW_GROUPS)


def get_group_name(item):
    """The lab of a test, if it has one; "browser" for other browser tests; else its file."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    if item.get_closest_marker("sweep") is None and "browser" in item.fixturenames:
        return "browser"
    lab_name = parameters.get("name", getattr(item.module, "LAB", None))
    if item.path.parent.name == "labs" and lab_name:
        return lab_name
    return item.nodeid.partition("::")[0]


@pytest.fixture(scope="session")
def browser():
    """Headless Chromium. A machine without it skips the browser tests, except in CI."""
    from playwright.sync_api import sync_playwright

    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    arguments = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable, args=arguments)
        yield chromium
        chromium.close()
