import pytest

from mdalab.methods import _progress
from mdalab.methods._parallel import map_parallel
from mdalab.methods._progress import track_progress


@pytest.fixture
def no_delay(monkeypatch):
    monkeypatch.setattr(_progress, "DISPLAY_DELAY_SECONDS", -1)


def test_fast_loop_shows_no_bar(capsys):
    assert list(track_progress(range(3), "Counting")) == [0, 1, 2]
    assert capsys.readouterr().err == ""


def test_slow_loop_shows_a_bar(no_delay, capsys):
    assert list(track_progress(range(2, 9, 3), "Counting")) == [2, 5, 8]
    assert "0/3" in capsys.readouterr().err


@pytest.mark.parametrize("thread_count", [1, 2])
def test_nested_loops_show_only_the_outer_bar(no_delay, capsys, thread_count):
    def sum_range(stop):
        return sum(track_progress(range(stop), "Inner"))

    assert map_parallel(sum_range, [3, 4], thread_count, "Outer") == [3, 6]
    output = capsys.readouterr().err
    assert "Outer" in output and "Inner" not in output


def test_failed_loop_does_not_hide_later_bars(no_delay, capsys):
    with pytest.raises(ZeroDivisionError):
        map_parallel(lambda item: 1 / item, [1, 0, 1], 1, "First")
    list(track_progress(range(2), "Second"))
    assert "Second" in capsys.readouterr().err
