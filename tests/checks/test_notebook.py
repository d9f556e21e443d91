"""`check`, `hint` and `my`, called from notebook cells of lab 01."""

import json

import numpy as np
import pytest

from mdalab.checks import CheckFailed, TestSuite, run_answer
from mdalab.exercises.kl_transform import lab

SETUP = (
    "import numpy as np\nimport mdalab\nfrom mdalab.exercises.kl_transform import check, hint, my"
)
CORRECT_ANSWER = "def covariance(X): return centre(X).T @ centre(X) / (len(X) - 1)"
CHECK = 'check("covariance", covariance)'


def run_cells(*cells):
    namespace = {"__name__": "__main__"}
    for cell in (SETUP, *cells):
        exec(cell, namespace)
    return namespace


def get_failure_message(*cells):
    with pytest.raises(CheckFailed) as failure:
        run_cells(*cells)
    return str(failure.value)


@pytest.mark.parametrize(
    "cell",
    [
        CORRECT_ANSWER,  # centre was never defined
        f"def centre(X): raise NotImplementedError\n{CORRECT_ANSWER}",
        f"def centre(X):\n  while True: pass\n{CORRECT_ANSWER}",
        f"def centre(X): X -= 1; return X\n{CORRECT_ANSWER}",
        # Correct only with the student's `centre`, which transposes.
        "def centre(X): return (X - X.mean(0)).T\n"
        "def covariance(X): return centre(X) @ centre(X).T / (len(X) - 1)",
        "def helper(X): return centre(X)\ndef covariance(X): return np.cov(helper(X).T)",
        "def covariance(X): return np.cov(X.T).tolist()",
        # The substituted reference of `centre` is written for arrays.
        "def covariance(X): return np.cov(centre(X.tolist()).T)",
        "import pandas as pd\ndef covariance(X): return np.cov(centre(X=pd.DataFrame(X))[:, :].T)",
        "def covariance(X): return np.cov(X.T).astype('float32')",
        "def covariance(X): return np.cov(X.T) + 0j",
        "def covariance(X): return (row for row in np.cov(X.T))",
        "import pandas as pd\ndef covariance(X): return pd.DataFrame(X).cov()",
        "def covariance(X): np.log(0); print('debug'); return np.cov(X.T)",
        "def covariance(X): return np.cov(X.T) * len([1])\nnp = 3\nlen = 5",
        "def covariance(X):\n  import sklearn.base\n  return np.cov(X.T)",
    ],
)
def test_correct_answer_passes_without_extra_output(cell, capsys):
    run_cells(cell, CHECK)
    assert capsys.readouterr() == ("✓ covariance is right.\n", "")


@pytest.mark.parametrize(
    ("body", "expected_text"),
    [
        ("return np.cov(X.T, ddof=0)", "You divided by n; this exercise asks for n − 1."),
        ("raise NotImplementedError()", "not answered yet"),
        ("np.cov(X.T)", "returns None"),
        ("print(np.cov(X.T))", "Printing a result does not return it"),
        ("return np.eye(3)", "same result on every test input"),
        ("return 2 * np.cov(X.T)", "2 times what it should be"),
        ("return np.cov(X.T) * np.nan", "contains NaN"),
        ("return np.cov(X.T)[0]", "of shape (3,), but should be of shape (3, 3)"),
        ("return str(X)", "not made of numbers"),
        ("return X[:, :2] @ np.ones((5, 5))", "A has 2 column(s), but B has 5 row(s)"),
        ("return max(X, 0)", "use np.maximum"),
        ("return np.linalg.svd(X * np.nan)", "a NaN in the matrix"),
        ("return np.transpose(np.linalg.eigh(X.T @ X))", "unpack them"),
        ("return X + np.ones(11)", "shapes (4,3) and (11,), which cannot be combined"),
        ("return np.full((3, 3), np.nan)", "contains NaN"),
        ("return X ^ 2", "Write `**`"),
        ("return X.mean", "brackets `()` missing"),
        ("return X[99]", "stopped with IndexError"),
        ("raise SystemExit", "stopped with SystemExit"),
        ("raise KeyboardInterrupt", "loop that never ends"),
        ("return covariance(X)", "RecursionError"),
        ("X -= X.mean(0); return np.cov(X.T)", "changes its argument `X`"),
        ("return mdalab.pca(X).components", "delegates its work to mdalab"),
        (
            "return mdalab.exercises.kl_transform.covariance.reference(X)",
            "delegates its work to mdalab",
        ),
        ("yield from mdalab.exercises.kl_transform.covariance.reference(X)", "delegates its work"),
        ("return my.covariance(X)", "plain names"),
        ("from sklearn.covariance import empirical_covariance as e; return e(X)", "scikit-learn"),
        ("return kl_axes(X)", "NameError"),  # a later exercise's reference is never substituted
    ],
)
def test_incorrect_answer_gets_a_short_diagnosis(body, expected_text):
    message = get_failure_message(f"def covariance(X): {body}", CHECK)
    assert expected_text in " ".join(message.split())
    assert 'hint("covariance")' in message
    assert len(message.split("\n")) <= 16


def test_check_restores_the_namespace():
    namespace = run_cells(f"np = 3\ncentre = 'mine'\n{CORRECT_ANSWER}", CHECK)
    assert (namespace["np"], namespace["centre"]) == (3, "mine")
    assert "centre" not in run_cells(CORRECT_ANSWER, CHECK)


def test_by_hand_failure_gives_the_index_but_not_the_expected_value():
    message = get_failure_message('check("hand_moments", [5, 6], [[10, -4], [-4, 7]])')
    assert "`hand_covariance` differs in 1 of its 4 entries, first at index [1, 1]" in " ".join(
        message.split()
    )
    assert "-4" not in message


def test_secret_cases_catch_a_lookup_table_and_are_never_quoted():
    exercise = lab["covariance"]
    suite = TestSuite(exercise, secret_seed=12345)
    lookup_table = {X.tobytes(): np.cov(X.T) for (X,) in TestSuite(exercise).cases}

    def look_up_result(X):
        if X.tobytes() not in lookup_table:
            print(X)
            raise ValueError(X)
        return lookup_table[X.tobytes()]

    outcomes = run_answer(exercise, [look_up_result], suite.cases, {}, reference_dependencies=True)
    result = suite.evaluate_outcomes(json.loads(json.dumps(outcomes)))
    assert not result.passed
    assert not any(character.isdigit() for character in result.message)


def test_hints_are_printed_up_to_the_given_step(capsys):
    run_cells('hint("covariance")')
    first = capsys.readouterr().out
    assert "Hint 1 of 3" in first and "Hint 2" not in first and 'hint("covariance", 2)' in first
    run_cells('hint("covariance", 9)')
    assert "Hint 3 of 3" in capsys.readouterr().out
    with pytest.raises(CheckFailed, match="Did you mean 'covariance'"):
        run_cells('hint("covarience")')


def test_figures_use_the_students_function_once_it_passes(capsys):
    figure_cell = "calls.clear(); f = my.covariance; calls.clear(); C = f(np.eye(3))"
    wrong_answer = "calls = []\ndef covariance(X): calls.append(1); return X"
    namespace = run_cells(wrong_answer, figure_cell)
    assert namespace["calls"] == []
    assert np.allclose(namespace["C"], np.cov(np.eye(3)))
    assert "Your covariance is not solved yet" in capsys.readouterr().out

    namespace = run_cells(
        wrong_answer,
        figure_cell,
        "def covariance(X): calls.append(1); return np.cov(centre(X).T)",
        figure_cell,
    )
    assert namespace["calls"] == [1]
    assert "Your centre is not solved yet" in capsys.readouterr().out


def test_figures_get_arrays_from_an_answer_that_returns_lists():
    answer = (
        "def kl_axes(C): w, V = np.linalg.eigh(C); return [w[::-1, None] + 0j, V.T[::-1].tolist()]"
    )
    eigenvalues, K = run_cells(answer, "result = my.kl_axes(np.diag([1.0, 3.0]))")["result"]
    assert eigenvalues.tolist() == [3, 1] and eigenvalues.dtype == float
    assert np.abs(K).T.tolist() == [[0, 1], [1, 0]]


def test_unsubstituted_run_must_pass_every_case():
    first_shape = TestSuite(lab.exercises["covariance"]).cases[0][0].shape
    student_centre = f"def centre(X): return (X - X.mean(0)).T * (X.shape == {first_shape})"
    answer = "def covariance(X): return centre(X) @ centre(X).T / (len(X) - 1)"
    assert "covariance is not right" in get_failure_message(student_centre, answer, CHECK)


def test_missing_return_on_some_inputs_shows_a_failing_input():
    answer = "def covariance(X):\n  if len(X) > 4: return np.cov(X.T)"
    message = get_failure_message(answer, CHECK)
    assert "reaches no `return`" in message and "X = [[" in message


def test_function_is_not_checked_again_when_the_namespace_is_reordered():
    namespace = run_cells(
        "calls = []\ndef centre(X): calls.append(1); return X - X.mean(axis=0)",
        CORRECT_ANSWER,
        "my.covariance(np.eye(2))\ncalls.clear()",
        "covariance = globals().pop('covariance')",  # as a call of a later function reorders it
        "for _ in range(5): my.covariance(np.eye(2))",
    )
    assert len(namespace["calls"]) == 10  # two calls in each `covariance`, and none from a check
