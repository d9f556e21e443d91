"""Every master notebook, executed from its first cell to its last."""

import ipywidgets

from tests.labs.course import PROJECT_NAME, get_points, parametrize_labs
from tests.labs.masters import execute_master


def change_first_control(explorer):
    """Move the first slider of `explorer` to one end, or else remove its first point."""
    for control in explorer.controls.values():
        if isinstance(control, ipywidgets.SelectionSlider):
            control.index = 0 if control.index else len(control.options) - 1
            return
        if isinstance(control, ipywidgets.IntSlider | ipywidgets.FloatSlider):
            control.value = control.min if control.value == control.max else control.max
            return
    explorer.controls["points"].value = explorer.controls["points"].value[1:]


@parametrize_labs
def test_master_executes_and_passes_every_check(name):
    stdout = execute_master(name).stdout
    assert stdout.count("✓") == len(get_points(name, "check"))
    assert "not solved yet" not in stdout


@parametrize_labs
def test_every_explorer_redraws_when_a_control_changes(name):
    explorers = execute_master(name).explorers
    assert explorers or name == PROJECT_NAME
    for explorer in explorers:
        initial_png = explorer.png
        assert "cannot be drawn" not in explorer.caption.value
        change_first_control(explorer)
        assert explorer.png != initial_png
        assert "cannot be drawn" not in explorer.caption.value
