import pkgutil
from importlib.util import find_spec

import pytest

import mdalab.methods
from mdalab.checks.watch import ALWAYS_ALLOWED_MODULES, DelegationError, trace_calls
from mdalab.exercises.choosing_dimensions.shared import IMPUTATION_MODULES


def define_function_in(module_name):
    return eval("lambda: 1", {"__name__": module_name})


def test_every_library_module_is_guarded_including_private_ones():
    modules = [
        info.name for info in pkgutil.walk_packages(mdalab.methods.__path__, "mdalab.methods.")
    ]
    assert any(module.startswith("mdalab.methods._") for module in modules)
    for module in modules:
        function, delegated_modules = define_function_in(module), []
        with pytest.raises(DelegationError), trace_calls([], delegated_modules, None):
            function()
        assert delegated_modules == [module]


def test_allowing_a_module_does_not_allow_one_whose_name_extends_it():
    allowed = define_function_in("mdalab.methods.impute")
    forbidden = define_function_in("mdalab.methods.impute_categories")
    delegated_modules = []
    with pytest.raises(DelegationError), trace_calls(IMPUTATION_MODULES, delegated_modules, None):
        allowed()
        forbidden()
    assert delegated_modules == ["mdalab.methods.impute_categories"]


@pytest.mark.parametrize("module", [*ALWAYS_ALLOWED_MODULES, *IMPUTATION_MODULES])
def test_allowed_module_exists(module):
    assert find_spec(module)
