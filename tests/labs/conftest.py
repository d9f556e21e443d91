import pytest

from tests.jupyter import serve_jupyterlab


@pytest.fixture(scope="session")
def jupyterlab(browser, tmp_path_factory):
    """One server for all the browser tests, whose root directory contains every `tmp_path`."""
    with serve_jupyterlab(tmp_path_factory.getbasetemp()) as get_url:
        yield get_url
