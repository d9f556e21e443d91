import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdalab.checks import compare
from mdalab.checks.serialization import to_json_value
from mdalab.exercises.cases import rotation

seeded = settings(max_examples=30, derandomize=True, deadline=None)


def is_match(comparer, actual, expected):
    try:
        comparer(to_json_value(actual), to_json_value(expected), ())
    except compare.Mismatch:
        return False
    return True


@seeded
@given(st.integers(0, 2**32), st.integers(3, 6))
def test_signs_are_free_but_order_and_transposition_are_not(seed, p):
    rng = np.random.default_rng(seed)
    K, signs = rotation(rng, p), rng.choice([-1, 1], size=(p, 1))
    assert is_match(compare.rows_up_to_sign(), K * signs, K)
    assert is_match(compare.columns_up_to_sign(), K * signs.T, K)
    assert is_match(compare.directions(), K * signs * rng.uniform(1e-6, 1e6, size=(p, 1)), K)
    for comparer in (compare.rows_up_to_sign(), compare.columns_up_to_sign(), compare.directions()):
        assert not is_match(comparer, K.T, K)
        assert not is_match(comparer, K[::-1], K)


@seeded
@given(st.integers(0, 2**32), st.floats(0.2, 1.3))
def test_axes_may_rotate_only_where_eigenvalues_tie(seed, angle):
    K = rotation(np.random.default_rng(seed), 3)
    c, s = np.cos(angle), np.sin(angle)
    rotated = np.array([[1, 0, 0], [0, c, s], [0, -s, c]]) @ K
    assert is_match(compare.eigenpairs(), ([5, 2, 2], rotated), ([5, 2, 2], K))
    assert not is_match(compare.eigenpairs(), ([5, 2, 1], rotated), ([5, 2, 1], K))
    assert not is_match(compare.eigenpairs(), ([5, 2, 2], K[[0, 1, 1]]), ([5, 2, 2], K))


def test_a_vector_may_be_a_row_or_a_column_but_is_never_broadcast():
    assert is_match(compare.close(), [[1], [2]], [1, 2])
    assert not is_match(compare.close(), 1, [1, 1])


def test_by_hand_work_may_be_rounded():
    assert is_match(compare.close(compare.ROUNDED), [0.7, 2.13], [2**-0.5, 3 * 2**-0.5])
    assert not is_match(compare.close(compare.ROUNDED), [0.75], [2**-0.5])
    assert not is_match(compare.close(), [0.707], [2**-0.5])


@pytest.mark.parametrize(
    "value", [None, "text", [[1], [1, 2]], {"a": 1}, [np.inf, 1], [1j, 1], object()]
)
def test_malformed_value_is_a_mismatch(value):
    for comparer in (compare.close(), compare.rows_up_to_sign(), compare.labels()):
        assert not is_match(comparer, value, [1.0, 2.0])
