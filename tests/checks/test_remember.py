import numpy as np

from mdalab.checks.remember import remembered


def test_a_result_is_reused_for_the_same_arguments_only():
    calls = []

    @remembered
    def sum_first_row(X, times=1):
        calls.append(X)
        return times * X[0].sum()

    X = np.arange(6).reshape(2, 3)
    assert [sum_first_row(X), sum_first_row(X.copy()), len(calls)] == [3, 3, 1]
    assert [sum_first_row(X.reshape(3, 2)), sum_first_row(X, times=2)] == [1, 6]
    assert remembered(lambda X: -1)(X) == -1
    X[0, 0] = 10
    assert sum_first_row(X) == 13


def test_writing_into_a_result_does_not_change_the_next():
    double_values = remembered(lambda X: 2 * X)
    double_values(np.ones(2))[:] = 0
    assert double_values(np.ones(2)).tolist() == [2, 2]
